//! Every buffer here is an exact-size heap allocation, so that valgrind sees any stray access.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

use bytemuck::{NoUninit, Pod};

use super::text::SHORT_TEXT;
use super::*;

/// Miri is too slow for every length.
const STRIDE: usize = if cfg!(miri) { 7 } else { 1 };

/// Runs `test` with each level of instructions that the processor has.
fn at_each_level(mut test: impl FnMut()) {
    #[cfg(feature = "std")]
    use vector::Instructions::*;
    #[cfg(feature = "std")]
    for level in [Portable, Avx2, Avx512, Wide] {
        // Miri is slow, and runs once for each level that it knows.
        if cfg!(miri) && level != Wide {
            continue;
        }
        vector::HIGHEST.set(level);
        test();
    }
    #[cfg(not(feature = "std"))]
    test();
}

fn has_avx2() -> bool {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    return vector::instructions() >= vector::Instructions::Avx2;
    #[cfg(not(all(target_arch = "x86_64", feature = "std")))]
    false
}

fn letters(len: usize) -> Box<[u8]> {
    (0..len).map(|i| b'!' + (i % 90) as u8).collect()
}

#[test]
fn every_pair_of_widths_is_resized_within_its_slices() {
    let counts: &[usize] = if cfg!(miri) { &[32, 140] } else { &[32, 64, 200] };
    at_each_level(|| {
        for (pair, &least) in (0..64).flat_map(|pair| counts.iter().map(move |count| (pair, count)))
        {
            let (from, to, count) = (pair / 8 + 1, pair % 8 + 1, least + pair % 19);
            let bytes: Box<[u8]> = (0..from * count).map(|at| (at * 77) as u8).collect();
            for is_signed in [false, true] {
                let mut out = Vec::<u8>::new();
                let done = resize_most(&mut out, &bytes, (from, to), is_signed);
                // The last vectors are left to the caller, since they would reach past the slices.
                let left_over =
                    if has_avx2() { 64 / from.min(to) + 64 / from.max(to) } else { count };
                assert!(count - done <= left_over, "{done} of {count}, {from} to {to}");
                let resized = bytes.chunks(from).take(done).flat_map(|item| {
                    let sign = if is_signed && item[from - 1] >= 0x80 { 0xFF } else { 0 };
                    item.iter().copied().chain([sign; 7]).take(to)
                });
                assert_eq!(out, Vec::from_iter(resized), "{from} to {to}");
            }
        }
    });
}

#[test]
fn blocks_are_seen_and_appended() {
    let (bytes, mut out, mut seen) = (letters(3 * 64), alloc::vec![7], Vec::new());
    push_blocks(&mut out, bytes.as_chunks::<64>().0, |block| seen.extend(*block));
    assert_eq!((out[0], &out[1..], &seen[..]), (7, &bytes[..], &bytes[..]));
}

#[test]
fn short_copies_are_exact_at_every_length() {
    for len in (0..=130).step_by(STRIDE) {
        let bytes = letters(len);
        let text = core::str::from_utf8(&bytes).unwrap();
        assert_eq!(to_string(text), text);
        assert_eq!(string_from(&bytes, &text[len / 3..len / 2]), text[len / 3..len / 2]);
        assert_eq!(string_from(&letters(40), text), text);

        let mut room = [0; 64];
        assert_eq!(copy_if_short(&bytes, &mut room), room.starts_with(&bytes));

        let mut out = Vec::with_capacity(1 + len);
        push_short(&mut out, 7, &bytes);
        assert_eq!(out, [&[7], &bytes[..]].concat());

        let wide: Box<[(u8, u16)]> = bytes.iter().map(|&byte| (byte, 300)).collect();
        let mut out = Vec::with_capacity(len);
        extend_short(&mut out, &wide);
        assert_eq!(out, *wide);

        let numbers: Box<[u32]> = bytes.iter().map(|&byte| u32::from(byte) << 20).collect();
        let lists = [&numbers[..], &[], &numbers[..], &[1, 2]];
        let mut room = Box::new_uninit_slice(2 * len + 1);
        let mut scratch = Scratch::new(&mut room);
        assert_eq!(scratch.join(&lists), [[1, 2]]);
        assert_eq!(scratch.as_slice(), lists[..3].concat());

        let slices = [&bytes[..], &[], &bytes[len / 2..]];
        for hint in [0, slices.concat().len()] {
            let mut out = Vec::new();
            push_slices(&mut out, &slices, hint);
            assert_eq!(out, slices.concat());
        }
    }
}

#[test]
fn partial_words_keep_only_their_width() {
    for width in 0..=12 {
        let kept = &[1, 2, 3, 4, 5, 6, 7, 8][..width.min(8)];
        let mut out = vec![9];
        push_word(&mut out, 0, 0x0807_0605_0403_0201, width);
        push_prefix(&mut out, [1, 2, 3, 4, 5, 6, 7, 8], width);
        assert_eq!(out, [&[9, 0], kept, kept].concat());
    }
}

#[test]
fn mapped_items_follow_what_was_there() {
    let mut out = vec![9];
    push_each(&mut out, &[0x0201u16, 0x0403], |item| item.to_le_bytes());
    assert_eq!(out, [9, 1, 2, 3, 4]);
    extend_mapped(&mut out, &["ab", "c"], |text| text.len() as u8);
    assert_eq!(out, [9, 1, 2, 3, 4, 2, 1]);
}

#[test]
fn only_ascii_of_the_right_length_is_split_unchecked() {
    let mut room = Box::new_uninit_slice(3);
    let mut rows = Scratch::new(&mut room);
    assert!(!split_ascii("aé".as_bytes(), &[2, 1], &mut rows));
    assert!(!split_ascii(b"abc", &[2, 2], &mut rows));
    assert!(!split_ascii(b"abc", &[2], &mut rows));
    assert!(!split_ascii(b"", &[128; 512], &mut rows));
    assert!(split_ascii(b"abc", &[2, 0, 1], &mut rows));
    assert_eq!(rows.as_slice(), ["ab", "", "c"]);
    for bad in 0..100 {
        let mut bytes = letters(100);
        bytes[bad] = 0x80;
        assert!(!split_ascii(&bytes, &[100], &mut Scratch::new(&mut [])));
    }
}

#[test]
fn short_ascii_sees_every_byte_of_the_text_and_none_after_it() {
    for len in 0..=SHORT_TEXT + 1 {
        for bad in (0..SHORT_TEXT).step_by(STRIDE) {
            let mut data = letters(1 + SHORT_TEXT);
            data[1 + bad] = 0x80;
            let expected = (len <= bad).then(|| &data[1..=len]);
            assert_eq!(short_ascii(&data, 1, len).map(str::as_bytes), expected);
            let start = (1 + SHORT_TEXT).saturating_sub(len).max(2);
            let expected = (1 + bad < start && start + len <= data.len()).then(|| &data[start..]);
            assert_eq!(short_ascii(&data, start, len).map(str::as_bytes), expected);
        }
    }
    assert_eq!(short_ascii(&letters(64), usize::MAX, 1), None);
}

#[test]
fn utf8_agrees_with_the_standard_library() {
    for len in (0..140).step_by(STRIDE) {
        for tail in [&b""[..], "é".as_bytes(), b"\xC3", b"\xED\xA0\x80"] {
            let bytes: Box<[u8]> = [&letters(len)[..], tail].concat().into();
            assert_eq!(utf8(&bytes), core::str::from_utf8(&bytes).ok());
        }
    }
}

#[test]
fn scratch_holds_what_fits() {
    let mut room = Box::new_uninit_slice(5);
    let mut scratch = Scratch::new(&mut room);
    [Some(1), None, Some(2), None].into_iter().for_each(|item| scratch.push_some(item));
    assert_eq!((scratch.as_slice(), scratch.spare()), (&[1, 2][..], 3));
    scratch.extend(3..100);
    assert_eq!(scratch.as_slice(), [1, 2, 3, 4, 5]);
    scratch.clear();
    assert!(scratch.as_slice().is_empty());
}

/// Joins slices whose sizes in bytes go round `sizes`, in room that is ample, exact and too small.
fn assert_joins<T: NoUninit + PartialEq + Debug>(sizes: &[usize], item: impl Fn(usize) -> T) {
    let lists: Vec<Box<[T]>> = (sizes.iter().cycle().take(40).enumerate())
        .map(|(row, size)| (0..size / size_of::<T>()).map(|at| item(7 * row + at)).collect())
        .collect();
    let slices: Vec<&[T]> = lists.iter().map(|list| &**list).collect();
    let total = slices.concat().len();
    for capacity in [total + 100, total, total / 2] {
        at_each_level(|| {
            let mut room = Box::new_uninit_slice(capacity);
            let mut scratch = Scratch::new(&mut room);
            let rest = scratch.join(&slices);
            assert_eq!(
                scratch.as_slice(),
                slices[..slices.len() - rest.len()].concat(),
                "{sizes:?}"
            );
            assert!(rest.first().is_none_or(|next| next.len() > scratch.spare()), "{sizes:?}");
        });
    }
}

#[test]
fn every_loop_joins_the_sizes_at_its_edges() {
    let edges = [0, 1, 2, 3, 4, 15, 16, 17, 32, 33, 35, 36, 64, 65, 67, 68];
    let edges = if cfg!(miri) { &[0, 4, 35, 67][..] } else { &edges };
    for (index, &short) in edges.iter().enumerate() {
        for &long in &edges[index..] {
            let sizes = [short, long, usize::midpoint(short, long), long, short];
            assert_joins(&sizes, |n| n as u8);
            assert_joins(&sizes, |n| n as u16 * 101);
            assert_joins(&sizes, |n| n as u32 * 0x0010_0101);
            assert_joins(&sizes, |n| n as f64 / 3.0);
        }
    }
    assert_joins(&Vec::from_iter(0..40), |n| n % 3 == 0);
    assert_joins(&Vec::from_iter((30..70).rev()), |n| n as u8);
}

#[test]
fn low_bits_takes_one_bit_of_each_byte() {
    for at in 0..16 {
        let mut bytes = [0xFE; 16];
        bytes[at] = 1;
        assert_eq!(low_bits(&bytes), 1 << at);
    }
}

#[test]
fn narrow_bounds_finds_an_extreme_at_any_place() {
    fn check<T: NoUninit + Ord + Into<i32>>(least: T, usual: T, greatest: T) {
        let bits = |value: T| value.into() as u16 & u16::MAX >> (16 - 8 * size_of::<T>());
        let has_vectors = cfg!(all(target_arch = "x86_64", not(surp_portable)));
        for len in [2, 3, 4, 7, 8, 9, 16, 17, 33] {
            for at in 0..len {
                let mut values = vec![usual; len];
                (values[at], values[(at + 1) % len]) = (least, greatest);
                let bytes = as_bytes(&values);
                let expected =
                    (has_vectors && bytes.len() >= 8).then(|| (bits(least), bits(greatest)));
                assert_eq!(narrow_bounds(bytes, size_of::<T>(), least.into() < 0), expected);
            }
        }
    }
    check(3u8, 0x80, 0xFE);
    check(-100i8, -1, 99);
    check(0x01FFu16, 0x8000, 0xFE00);
    check(-30_000i16, -1, 0x0100);
}

#[test]
fn prefixes_of_words_lie_end_to_end() {
    let words = [*b"abcdefgh", *b"ijklmnop"];
    for len in 0..=9 {
        let mut out = vec![9];
        push_chunks(&mut out, &words, len, |&word| word);
        assert_eq!(out, [&[9], &words[0][..len.min(8)], &words[1][..len.min(8)]].concat());
    }
}

#[test]
fn numbers_are_little_endian_and_whole() {
    let mut bytes = vec![9];
    push_numbers(&mut bytes, &[0x0201u16, 0x0403]);
    assert_eq!(bytes, [9, 1, 2, 3, 4]);

    let mut numbers = vec![7u16];
    appending(&mut numbers, 2, |out| out.extend_numbers(&bytes));
    assert_eq!(rebuilt(numbers), [7, 0x0109, 0x0302]);
}

#[cfg(feature = "std")]
#[test]
fn rows_made_before_a_panic_are_kept() {
    let mut out = vec![Box::new(9)];
    let extend = || {
        extend_rows(
            &mut out,
            0..5,
            (&mut [1, 2], &mut ()),
            |_, _| (),
            |all, row, ()| Box::new(all[row]),
        )
    };
    assert!(std::panic::catch_unwind(core::panic::AssertUnwindSafe(extend)).is_err());
    assert_eq!(out, [9, 1, 2].map(Box::new));
}

#[test]
fn an_arena_gives_each_column_room_of_its_own() {
    let size =
        RowSize::numbers::<u8>().and(RowSize::references::<&str>()).and(RowSize::numbers::<u64>());
    let mut memory = ArenaMemory::take();
    let mut arena = memory.arena(size.and(RowSize::references::<&u8>()), 9);
    let (bytes, mut texts, wide, mut last) =
        (arena.numbers(), arena.references(), arena.numbers(), arena.references());
    bytes.fill(7u8);
    wide.fill(u64::MAX);
    texts.extend(core::iter::repeat("text"));
    last.extend(core::iter::repeat(&1u8));
    assert!(
        bytes.len() >= CHUNK && bytes.iter().all(|&byte| byte == 7) && wide.len() == bytes.len()
    );
    assert_eq!(texts.as_slice(), vec!["text"; bytes.len()]);
    memory.give_back();
}

#[test]
fn records_of_floats_become_columns_and_records_again() {
    fn check<const N: usize, F: Pod + From<u16> + PartialEq + Debug>(float: fn() -> OnlyFloats<F>) {
        // The floats are stored in the reverse of their order in memory.
        let offset = |index: usize| (index > 0).then_some((N - 1 - index) * size_of::<F>());
        let fields: [_; N] = core::array::from_fn(|index| (offset(index), float().layout()));
        // SAFETY: an array is laid out as a struct of its items would be.
        let floats = unsafe { OnlyFloats::<[F; N]>::record(&fields) };
        let heads = Heads { bytes: vec![0xAB; N], ends: (1..=N).collect() };
        for len in [1, 8, 9, if cfg!(miri) { 17 } else { 200 }] {
            let record = |row| core::array::from_fn(|place| F::from((row * N + place) as u16));
            let rows: Box<[[F; N]]> = (0..len).map(record).collect();
            let column =
                |place: usize| as_bytes(&Vec::from_iter(rows.iter().map(|row| row[place]))).into();
            let columns: Vec<Box<[u8]>> = (0..N).rev().map(column).collect();
            let columns = Vec::from_iter(columns.iter().map(|column| &**column));
            at_each_level(|| {
                let (mut out, mut read) = (Vec::new(), Vec::new());
                floats.push_columns(&rows, &heads, &mut out);
                assert_eq!(out, [&[0xAB][..], &columns.join(&0xAB)].concat(), "{len} of {N}");
                floats.extend_from_columns(&columns, len / 9..len, &mut read);
                assert_eq!(read, rows[len / 9..], "{len} of {N}");
            });
        }
    }
    macro_rules! each_width {
        ($($count:literal)*) => {$(
            check::<$count, f32>(|| OnlyFloats::F32);
            check::<$count, f64>(|| OnlyFloats::F64);
        )*};
    }
    each_width!(2 3 4 5 12);
}

#[test]
fn rows_are_read_at_any_alignment_and_survive_a_move() {
    let bytes = letters(9);
    let mut rows = OpenColumn::<u32>::default();
    rows.borrow(&bytes[1..]);
    assert_eq!(rows.to_vec(0..2), [*b"\"#$%", *b"&'()"].map(u32::from_le_bytes));
    let (mut pool, mut neighbours) = (Pool::default(), Vec::new());
    rows.prepare(3, &mut pool);
    for count in 0..70 {
        let mut other = OpenColumn::default();
        other.prepare(count, &mut pool);
        other.fill(count + count % 3, |out| out.extend(0u32..));
        neighbours.push(other);
    }
    drop(pool);
    rows.fill(3, |out| out.extend(7..9));
    assert!(neighbours.iter().all(|other| other.iter().eq(0..other.len() as u32)));
    let (moved, mut out) = (Box::new(rows), vec![1]);
    moved.copy_to(0..2, &mut out);
    assert_eq!((out, moved.get(2)), (vec![1, 7, 8], None));
}

#[cfg(feature = "std")]
#[test]
fn vector_and_portable_code_write_and_read_the_same() {
    let lengths: &[u64] = if cfg!(miri) { &[17] } else { &[2, 9, 17, 33, 100, 300] };
    for (&len, shift) in lengths.iter().flat_map(|len| [0, 20, 45, 59].map(|shift| (len, shift))) {
        let row = |row: u64| {
            let n = row.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> shift;
            let text = "x".repeat(n as usize % 70);
            (
                n,
                n as i16,
                n as u8,
                text,
                vec![n.is_multiple_of(3); n as usize % 9],
                vec![n as u16; 3],
            )
        };
        let rows: Vec<_> = (0..len).map(row).collect();
        let first = crate::encode(&rows).unwrap();
        at_each_level(|| {
            assert_eq!(crate::encode(&rows).unwrap(), first);
            let mut read = rows[..0].to_vec();
            crate::decode_into(&first, &mut read).unwrap();
            assert_eq!(read, rows);
        });
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
#[test]
fn slices_that_end_at_a_guard_page_are_joined() {
    use core::ffi::c_int;

    unsafe extern "C" {
        fn mprotect(start: *mut u8, len: usize, protection: c_int) -> c_int;
    }
    /// No system has larger pages.
    const PAGE: usize = 1 << 16;
    const READ_AND_WRITE: c_int = 3;

    let mut memory = letters(3 * PAGE);
    let boundary = 2 * PAGE - memory.as_ptr().addr() % PAGE;
    let (before, guard) = memory.split_at_mut(boundary);
    // SAFETY: `guard` starts with whole pages, which nothing touches until they are given back.
    assert_eq!(unsafe { mprotect(guard.as_mut_ptr(), PAGE, 0) }, 0);
    for (shortest, longest) in
        [(0, 32), (0, 35), (0, 64), (0, 67), (4, 35), (4, 67), (1, 2), (4, 16), (0, 200)]
    {
        let lengths = (shortest..=longest).cycle().take(300);
        let slices: Vec<&[u8]> = lengths.map(|len| &before[before.len() - len..]).collect();
        at_each_level(|| {
            let mut out = Vec::new();
            push_slices(&mut out, &slices, 1 << 16);
            assert!(out == slices.concat());
        });
    }
    // SAFETY: this is how the allocator gave the pages out.
    assert_eq!(unsafe { mprotect(guard.as_mut_ptr(), PAGE, READ_AND_WRITE) }, 0);
}

#[test]
fn words_are_read_up_to_the_last_byte_and_no_further() {
    for (len, stride) in (0..24).flat_map(|len| [1, 3, 7].map(|stride| (len, stride))) {
        let (bytes, mut words) = (letters(len), Vec::new());
        appending(&mut words, 3, |out| {
            out.extend_words(&bytes, stride, 3, |word| word);
            out.map_last(2, |word| !word);
        });
        let word = |index| crate::wire::input::load(&bytes, index * usize::from(stride));
        assert_eq!(words, [word(0), !word(1), !word(2)]);
    }
}

#[cfg(feature = "serde")]
#[test]
fn only_vectors_of_the_very_type_are_cast() {
    let numbers = vec![1u16, 2];
    assert_eq!(cast_to_slice::<_, u16>(&&numbers), Some(&numbers[..]));
    assert_eq!(cast_to_slice::<_, u16>(&&numbers[1..]), Some(&[2][..]));
    assert_eq!(cast_to_slice::<_, i16>(&&numbers), None);
    assert_eq!(cast_to_slice::<_, u16>(&numbers), None);
    assert_eq!(cast_vec::<u16, Vec<i16>>(numbers.clone()), None);
    assert_eq!(cast_vec::<u16, Vec<u16>>(numbers), Some(vec![1, 2]));
}

#[test]
#[should_panic = "a lent scratch was replaced"]
fn a_scratch_that_was_swapped_for_another_is_not_believed() {
    appending(&mut Vec::<u8>::new(), 4, |scratch| *scratch = Scratch::new(&mut []));
}
