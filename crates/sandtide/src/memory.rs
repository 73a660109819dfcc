//! Allocation that reports failure instead of aborting, on huge pages where the system has them.

use std::collections::{BinaryHeap, VecDeque};

use bytemuck::Zeroable;

use crate::{Error, Result};

fn out_of_memory<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

pub(crate) fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| out_of_memory::<T>(len))?;
    prefer_huge_pages(&mut values);
    Ok(values)
}

pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

/// Unlike [`filled`], this costs nothing for pages that are never written.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec(len).map_err(|()| out_of_memory::<T>(len))?;
    prefer_huge_pages(&mut values);
    Ok(values)
}

#[inline(always)]
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| out_of_memory::<T>(values.len().saturating_add(more)))
}

#[inline(always)]
pub(crate) fn push<T>(values: &mut Vec<T>, value: T) -> Result<()> {
    if values.len() == values.capacity() {
        std::hint::cold_path();
        reserve(values, 1)?;
    }
    values.push(value);
    Ok(())
}

#[inline(always)]
pub(crate) fn push_on_heap<T: Ord>(heap: &mut BinaryHeap<T>, value: T) -> Result<()> {
    heap.try_reserve(1).map_err(|_| out_of_memory::<T>(heap.len() + 1))?;
    heap.push(value);
    Ok(())
}

#[inline(always)]
pub(crate) fn push_back<T>(queue: &mut VecDeque<T>, value: T) -> Result<()> {
    queue.try_reserve(1).map_err(|_| out_of_memory::<T>(queue.len() + 1))?;
    queue.push_back(value);
    Ok(())
}

/// Whether `ulimit -v` leaves room for this many more bytes.
#[cfg(target_os = "linux")]
pub(crate) fn has_address_space(bytes: usize) -> bool {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the kernel picks an unused range, which is never touched and is given back at once.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0);
        start != libc::MAP_FAILED && libc::munmap(start, bytes) == 0
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn has_address_space(_: usize) -> bool {
    true
}

/// A front touches many rows at once, so with small pages it mostly waits for the page table.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(values: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = values.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = (values.capacity() * size_of::<T>()).saturating_sub(skipped);
    if bytes >= HUGE_PAGE {
        // SAFETY: the range lies inside the vector's allocation, and this advice changes no
        // contents. If the kernel refuses it, small pages do the same job.
        unsafe {
            libc::madvise(start.add(skipped).cast(), bytes - bytes % HUGE_PAGE, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
