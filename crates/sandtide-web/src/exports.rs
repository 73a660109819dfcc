//! What `web/src/worker.ts` calls, and is called by. Each way there is JSON, and perhaps some bytes.

use std::cell::RefCell;

use serde_json::json;

use crate::study::Studies;

thread_local! {
    /// The JSON, and the bytes.
    static BUFFERS: RefCell<[Vec<u8>; 2]> = RefCell::default();
    static STUDIES: RefCell<Studies> = RefCell::default();
}

#[cfg_attr(target_family = "wasm", link(wasm_import_module = "page"))]
unsafe extern "C" {
    /// The share of a search that is done.
    pub safe fn progress(share: f64);
    /// Reads the text, and keeps nothing of the pointer.
    safe fn panicked(text: *const u8, length: usize);
}

/// Makes a buffer this long, for the caller to fill.
#[unsafe(no_mangle)]
extern "C" fn make_buffer(which: usize, length: usize) {
    BUFFERS.with_borrow_mut(|buffers| buffers[which] = vec![0; length]);
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start(which: usize) -> *mut u8 {
    BUFFERS.with_borrow_mut(|buffers| buffers[which].as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn buffer_length(which: usize) -> usize {
    BUFFERS.with_borrow(|buffers| buffers[which].len())
}

/// Replaces the request in the buffers by its reply.
#[unsafe(no_mangle)]
extern "C" fn reply() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
    BUFFERS.with_borrow_mut(|[text, bytes]| {
        let reply = match STUDIES.with_borrow_mut(|studies| crate::answer(text, bytes, studies)) {
            Ok(answer) => json!({ "answer": answer }),
            Err(refusal) => json!({ "refusal": refusal }),
        };
        *text = reply.to_string().into_bytes();
    });
}
