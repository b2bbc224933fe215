//! The tuples that schema mode supports.

/// Calls `$macro` with each supported tuple's length, and a position and two type names per item.
macro_rules! for_each_tuple {
    ($macro:ident) => {
        $macro!(0:);
        $macro!(1: 0 A SA);
        $macro!(2: 0 A SA 1 B SB);
        $macro!(3: 0 A SA 1 B SB 2 C SC);
        $macro!(4: 0 A SA 1 B SB 2 C SC 3 D SD);
        $macro!(5: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE);
        $macro!(6: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF);
        $macro!(7: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG);
        $macro!(8: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH);
        $macro!(9: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI);
        $macro!(10: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ);
        $macro!(11: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK);
        $macro!(12: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK 11 L SL);
        $macro!(13: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK 11 L SL 12 M SM);
        $macro!(14: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK 11 L SL 12 M SM 13 N SN);
        $macro!(15: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK 11 L SL 12 M SM 13 N SN 14 O SO);
        $macro!(16: 0 A SA 1 B SB 2 C SC 3 D SD 4 E SE 5 F SF 6 G SG 7 H SH 8 I SI 9 J SJ 10 K SK 11 L SL 12 M SM 13 N SN 14 O SO 15 P SP);
    };
}

pub(crate) use for_each_tuple;
