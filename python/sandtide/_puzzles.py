"""The contest puzzles."""

from . import _arguments, _native


def solve(puzzle: str, text: str | bytes, *, threads: int | None = None) -> str:
    """Solve a puzzle, as the command ``sandtide solve`` does.

    Parameters
    ----------
    puzzle : str
        A name from ``sandtide puzzles``, or the problem's number, title or address.
    text : str or bytes
        The puzzle's input.
    threads : int, optional
        The most threads to use. By default, one for each core.

    Returns
    -------
    str
        The judge's exact output, final newline included.

    Examples
    --------
    >>> sandtide.solve("hedgehog", "1 4\\nS.D*")
    '2\\n'
    """
    if not isinstance(puzzle, str):
        raise TypeError(f"puzzle must be a name, not {type(puzzle).__name__}")
    if not isinstance(text, str | bytes):
        raise TypeError(f"text must be str or bytes, not {type(text).__name__}")
    data = text.encode(errors="replace") if isinstance(text, str) else text
    return _native.solve(puzzle, data, _arguments.threads(threads))
