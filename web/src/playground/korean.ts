// A language model wrote this Korean.

import type { Method, Nouns } from "../protocol";
import { inLine, type Language } from "./language";

const TITLES: Record<string, string> = {
  sandcastle: "모래성", hedgehog: "탈출", tomatoes: "토마토", oranges: "썩는 오렌지", "paper-rolls": "종이 두루마리",
  "maze-fire": "불!", "building-fire": "불", monsters: "괴물", mecho: "곰돌이 메초", "spreading-fire": "번지는 불",
  cheese: "치즈", "cheese-two-sides": "치즈, 두 면", iceberg: "빙산", "swan-lake": "백조의 호수",
};

/** The form of each particle after a vowel. */
const AFTER_VOWEL: Record<string, string> = { 이: "가", 을: "를", 은: "는", 과: "와" };
const hasFinalConsonant = (word: string) => (word.charCodeAt(word.length - 1) - "가".charCodeAt(0)) % 28 !== 0;
const place = ([row, col]: [number, number]) => `${row + 1}행 ${col + 1}열`;

function fill(text: string, nouns: Nouns): string {
  const counted = nouns.tick === "파도" ? text.replace(/(\d)\{tick\}(째)?/g, "$1번째 {tick}") : text;
  return counted.replace(/\{(\w+)(?::(.))?\}/g, (_, name: keyof Nouns, particle = "") => {
    const noun = nouns[name];
    return noun + (hasFinalConsonant(noun) ? particle : (AFTER_VOWEL[particle] ?? ""));
  });
}

const DEEDS: Partial<Record<Method, [string, string]>> = {
  erode: ["각 칸이 주위 8칸의 빈 이웃 수를 1씩 늘립니다", "빈 이웃 수가 튼튼함 이상인 칸이 무너집니다"],
  spread: ["각 칸이 상하좌우를 살핍니다", "그중 막히지 않은 칸으로 번집니다"],
  melt: ["그 옆의 치즈가 공기에 닿습니다", "공기에 닿은 치즈가 녹고, 열린 구멍은 바깥 공기가 됩니다"],
  wear: ["이제부터 이 칸들이 옆의 얼음을 깎습니다", "높이가 0이 된 얼음이 바다가 됩니다"],
};

export const korean: Language = {
  code: "ko",
  name: "한국어",
  labels: {
    playground: "문제",
    study: "대피 분석 (영어)",
    puzzle: "문제",
    answer: "정답",
    goThere: "그 위치로 가기",
    drawWith: "그릴 칸",
    undo: "실행 취소",
    howToDraw: "격자를 누르거나 끌어서 그립니다. 키보드로는 화살표로 움직이고, 스페이스나 기호를 눌러 그립니다.",
    method: "풀이 방법",
    queue: "레벨별로 본 큐 (행, 열)",
    tryMistake: "흔한 실수 켜 보기",
    noMistake: "없음: 올바른 규칙",
    input: "입력: 채점 사이트의 입력을 붙여 넣거나 새로 만드세요",
    rows: "행",
    columns: "열",
    case: "테스트",
    kind: "종류",
    generate: "만들기",
    translation: "한국어 문장은 언어 모델이 작성했습니다.",
    privacy: "이 페이지는 아무 데도 접속하지 않습니다. 입력한 내용은 이 기기에만 남습니다.",
    play: "재생",
    pause: "멈춤",
    back: "한 단계 뒤로",
    forward: "한 단계 앞으로",
    step: "단계",
    grid: "격자",
    rightRule: "올바른 규칙",
    withMistake: "실수한 경우",
    linkHolds: "이 페이지의 주소에 입력이 담겨 있어 그대로 공유할 수 있습니다.",
    linkTooLong: "입력이 너무 길어 주소에 담기지 않습니다. 새로 고치면 사라집니다.",
    tooLargeToDraw: "격자가 너무 커서 그릴 수 없습니다.",
    mistakeNotRun: "실수는 문제의 조건에 맞는 2,500칸 이하의 격자에서만 실행합니다.",
    tooLargeForBrowser: "브라우저에서 다루기에는 너무 큽니다. 대신 이 명령을 실행하세요:",
    differs: "서로 다른 칸",
    leavesQueue: "큐에서 꺼내는 칸",
    walkerTime: "{walker:이} 닿는 때",
    frontTime: "{hazard:이} 닿는 때",
    format: "형식",
    runRescan: "단계마다 모든 칸을 다시 훑는 풀이를 큐와 나란히 돌려 보기",
  },
  methods: {
    erode: ["모든 빈칸을 큐에 넣는다", "큐가 빌 때까지, 파도마다:", "한 레벨을 꺼내, 각 칸 주위 8칸의 빈 이웃 수를 1 늘린다", "빈 이웃 수가 튼튼함에 이른 칸은 무너뜨리고 큐에 넣는다", "무너진 칸들로 답을 구한다"],
    spread: ["모든 {source:을} 큐에 넣는다", "큐가 빌 때까지, 단계마다:", "한 레벨을 꺼내, 각 칸의 상하좌우를 살핀다", "막히지 않은 칸으로 번지고 큐에 넣는다", "마지막 단계를 출력한다. 남은 칸이 있으면 -1"],
    escape: ["모든 {source:과} {walker:을} 큐에 넣는다", "{walker}의 큐가 빌 때까지, 1분마다:", "{hazard}의 한 레벨을 모두 꺼내 옆의 빈칸으로 퍼뜨린다", "{walker}의 한 레벨을 모두 꺼내 아직 안전한 새 칸으로 옮긴다", "처음 탈출한 때로 답한다. 없으면 불가능"],
    wait: ["이분 탐색으로 대기 시간을 고른다", "1분마다:", "{hazard}의 한 레벨을 모두 꺼내 옆의 빈칸으로 퍼뜨린다", "대기가 끝났으면 {walker:을} 아직 안전한 새 칸으로 옮긴다", "탈출할 수 있는 가장 긴 대기 시간을 출력한다"],
    melt: ["모서리에서 찾은 바깥 공기를 큐에 넣는다", "치즈가 남아 있는 동안, 한 시간마다:", "한 레벨을 꺼내, 옆 치즈가 공기에 닿은 면을 센다", "충분히 닿은 치즈를 녹이고, 열린 구멍과 함께 큐에 넣는다", "마지막 시간으로 답을 구한다"],
    wear: ["모든 바다 칸을 표시한다", "빙산이 한 덩어리인 동안, 해마다:", "각 얼음 칸을 바다에 닿은 면의 수만큼 낮춘다", "높이가 0이 된 칸을 한꺼번에 바다로 바꾼다", "갈라진 해를 출력한다. 없으면 0"],
    meet: ["모든 물과 백조 한 마리를 큐에 넣는다", "두 백조가 만날 때까지, 날마다:", "물의 한 레벨을 모두 꺼내 옆의 얼음을 녹이고 큐에 넣는다", "얼음에 막혔던 곳부터 백조를 이어서 옮긴다", "그 날짜를 출력한다"],
  },
  fill,
  title: ({ name, aliases }) => `${TITLES[name] ?? name} (${aliases[0]})`,
  place,
  level: (step, count) => `${step === 0 ? "처음" : `${step}{tick}째`}, ${count}칸`,

  caption({ step, phase }, { front, walker }, method) {
    const [deeds, when] = [DEEDS[method], `${step}{tick}째:`];
    if (phase === "start") return `시작: 큐에 ${walker === undefined ? "" : "{hazard} "}${front}칸이 있습니다. 재생하거나 한 단계씩 넘겨 보세요.`;
    if (deeds && phase === "first") return `${when} 한 레벨(${front}칸)을 큐에서 꺼냅니다. ${deeds[0]}.`;
    if (deeds) return `${when} ${deeds[1]}. ${front}칸이 큐에 들어갑니다.`;
    if (phase === "first") return `${when} 먼저 {hazard:이} ${front}칸으로 번집니다.`;
    return walker === undefined ? `${when} 백조가 이어서 헤엄칩니다.` : `${when} 이어서 {walker:이} 새로 갈 수 있는 칸은 ${walker}칸입니다.`;
  },

  tie(ties) {
    const more = ties.length > 1 ? ` 외 ${ties.length - 1}칸` : "";
    return `${place(ties[0])}${more}에는 {hazard:과} 같은 때에 닿습니다. 동시 도착은 실패이므로 들어갈 수 없습니다.`;
  },

  effort: ([queue, rescan]) => [`큐가 살펴본 칸: ${queue.toLocaleString("ko")}칸`, `다시 훑기가 살펴본 칸: ${rescan.toLocaleString("ko")}칸`],

  lesson({ right, wrong, parting }, clause) {
    const isWrong = inLine(right) !== inLine(wrong);
    const answers = isWrong ? `출력은 ${inLine(wrong)}, 정답은 ${inLine(right)}입니다.` : "이 입력에서는 우연히 답이 맞습니다.";
    const when = parting?.step ? `${parting.step}{tick}째에` : "시작할 때";
    const steps = parting ? `${when} 표시된 칸에서 처음으로 올바른 규칙과 달라집니다.` : `두 격자는 모든 단계에서 같습니다.${isWrong ? " 답을 구하는 부분이 틀렸습니다." : ""}`;
    return `${clause}. ${steps} ${answers}`;
  },
};
