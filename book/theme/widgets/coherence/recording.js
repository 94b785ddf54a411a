// Rows of gem5's trace.txt. Written by `make figures ONLY=gem5-trace`: do not edit.

export default `
      716094500   1        Seq               Begin       >       [0x284c80, line 0x284c80] ST
      716095000   1    L1Cache               Store      S>SM     [0x284c80, line 0x284c80]
      716100000   3        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      716100500   3        Seq                Done       >       [0x284c80, line 0x284c80] 1 cycles
      716100500   3    L1Cache                Load      S>S      [0x284c80, line 0x284c80]
      716107500   2    L2Cache          L1_UPGRADE     SS>SS_MB  [0x284c80, line 0x284c80]
      716116000   2        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      716116500   2        Seq                Done       >       [0x284c80, line 0x284c80] 1 cycles
      716116500   2    L1Cache                Load      S>S      [0x284c80, line 0x284c80]
      716125000   2    L1Cache                 Inv      S>I      [0x284c80, line 0x284c80]
      716125000   3    L1Cache                 Inv      S>I      [0x284c80, line 0x284c80]
      716125000   1    L1Cache                 Ack     SM>SM     [0x284c80, line 0x284c80] -2 p: 2
      716135000   3        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      716135500   3    L1Cache                Load      I>IS     [0x284c80, line 0x284c80]
      716137500   1    L1Cache                 Ack     SM>SM     [0x284c80, line 0x284c80] 1 p: 1
      716137500   1        Seq                Done       >       [0x284c80, line 0x284c80] 86 cycles
      716137500   1    L1Cache             Ack_all     SM>M      [0x284c80, line 0x284c80]
      716148000   2    L2Cache             L1_GETS  SS_MB>SS_MB  [0x284c80, line 0x284c80]
      716149500   2    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x284c80, line 0x284c80]
      716149500   2    L2Cache             L1_GETS     MT>MT_IIB [0x284c80, line 0x284c80]
      716151000   2        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      716151500   2    L1Cache                Load      I>IS     [0x284c80, line 0x284c80]
      716164000   2    L2Cache             L1_GETS MT_IIB>MT_IIB [0x284c80, line 0x284c80]
      716167000   1    L1Cache            Fwd_GETS      M>S      [0x284c80, line 0x284c80]
      716179500   3        Seq                Done       >       [0x284c80, line 0x284c80] 89 cycles
      716179500   3    L1Cache        DataS_fromL1     IS>S      [0x284c80, line 0x284c80]
      716179500   2    L2Cache             WB_Data MT_IIB>MT_SB  [0x284c80, line 0x284c80]
      716191500   2    L2Cache             Unblock  MT_SB>SS     [0x284c80, line 0x284c80]
      716191500   2    L2Cache             L1_GETS     SS>SS     [0x284c80, line 0x284c80] [NetDest (20)  - 0 1 1 1  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      716209000   2        Seq                Done       >       [0x284c80, line 0x284c80] 116 cycles
      716209000   2    L1Cache       Data_all_Acks     IS>S      [0x284c80, line 0x284c80]
      716372500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      716373000   1    L1Cache                Load     NP>IS     [0x509100, line 0x509100]
      716385500   0    L2Cache             L1_GETS     NP>ISS    [0x509100, line 0x509100] [NetDest (20)  - 0 1 0 0  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      716398000   0  Directory               Fetch      I>IM     [0x509100, line 0x509100]
      716459000   0  Directory         Memory_Data     IM>M      [0x509100, line 0x509100]
      716471000   0    L2Cache            Mem_Data    ISS>MT_MB  [0x509100, line 0x509100]
      716488500   1        Seq                Done       >       [0x509100, line 0x509100] 232 cycles
      716488500   1    L1Cache      Data_Exclusive     IS>E      [0x509100, line 0x509100]
      716500500   0    L2Cache   Exclusive_Unblock  MT_MB>MT     [0x509100, line 0x509100]
      717080500   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      717081000   2    L1Cache                Load     NP>IS     [0x509100, line 0x509100]
      717093500   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      717111000   1    L1Cache            Fwd_GETS      E>S      [0x509100, line 0x509100]
      717123500   2        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      717123500   2    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      717123500   0    L2Cache       WB_Data_clean MT_IIB>MT_SB  [0x509100, line 0x509100]
      717135500   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      717512500   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      717513000   3    L1Cache                Load     NP>IS     [0x509100, line 0x509100]
      717525500   0    L2Cache             L1_GETS     SS>SS     [0x509100, line 0x509100] [NetDest (20)  - 0 1 1 1  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      717543000   3        Seq                Done       >       [0x509100, line 0x509100] 61 cycles
      717543000   3    L1Cache       Data_all_Acks     IS>S      [0x509100, line 0x509100]
      717552500   3        Seq               Begin       >       [0x509110, line 0x509100] ST
      717553000   3    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      717565500   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      717583000   1    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      717583000   2    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      717583000   3    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -2 p: 2
      717595500   3    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] 1 p: 1
      717595500   3        Seq                Done       >       [0x509110, line 0x509100] 86 cycles
      717595500   3    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      717596000   3        Seq               Begin       >       [0x509110, line 0x509100] ST
      717596500   3        Seq                Done       >       [0x509110, line 0x509100] 1 cycles
      717596500   3    L1Cache               Store      M>M      [0x509100, line 0x509100]
      717607500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      717950500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      717951000   1    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      717963500   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      717981000   3    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      717993500   1        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      717993500   1    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      717993500   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      718003000   1        Seq               Begin       >       [0x509100, line 0x509100] ST
      718003500   1    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      718005500   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      718016000   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      718033500   1    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -1 p: 1
      718033500   3    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      718046000   1        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      718046000   1    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      718046500   1        Seq               Begin       >       [0x509100, line 0x509100] ST
      718047000   1        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      718047000   1    L1Cache               Store      M>M      [0x509100, line 0x509100]
      718058000   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      718497000   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      718497500   2    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      718510000   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      718527500   1    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      718540000   2        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      718540000   2    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      718540000   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      718552000   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      718989000   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      718989500   3    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      719002000   0    L2Cache             L1_GETS     SS>SS     [0x509100, line 0x509100] [NetDest (20)  - 0 1 1 1  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      719019500   3        Seq                Done       >       [0x509100, line 0x509100] 61 cycles
      719019500   3    L1Cache       Data_all_Acks     IS>S      [0x509100, line 0x509100]
      719388500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      719389000   1        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      719389000   1    L1Cache                Load      S>S      [0x509100, line 0x509100]
      719913500   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      719914000   2        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      719914000   2    L1Cache                Load      S>S      [0x509100, line 0x509100]
      719923500   2        Seq               Begin       >       [0x509108, line 0x509100] ST
      719924000   2    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      719936500   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      719954000   3    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      719954000   2    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -2 p: 2
      719954000   1    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      719966500   2    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] 1 p: 1
      719966500   2        Seq                Done       >       [0x509108, line 0x509100] 86 cycles
      719966500   2    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      719967000   2        Seq               Begin       >       [0x509108, line 0x509100] ST
      719967500   2        Seq                Done       >       [0x509108, line 0x509100] 1 cycles
      719967500   2    L1Cache               Store      M>M      [0x509100, line 0x509100]
      719978500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      720417000   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      720417500   3    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      720430000   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      720447500   2    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      720460000   3        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      720460000   3    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      720460000   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      720472000   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      720735500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      720736000   1    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      720748500   0    L2Cache             L1_GETS     SS>SS     [0x509100, line 0x509100] [NetDest (20)  - 0 1 1 1  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      720766000   1        Seq                Done       >       [0x509100, line 0x509100] 61 cycles
      720766000   1    L1Cache       Data_all_Acks     IS>S      [0x509100, line 0x509100]
      721336000   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      721336500   2        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      721336500   2    L1Cache                Load      S>S      [0x509100, line 0x509100]
      721857500   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      721858000   3        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      721858000   3    L1Cache                Load      S>S      [0x509100, line 0x509100]
      721867500   3        Seq               Begin       >       [0x509110, line 0x509100] ST
      721868000   3    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      721880500   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      721898000   1    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      721898000   2    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      721898000   3    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -2 p: 2
      721910500   3    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] 1 p: 1
      721910500   3        Seq                Done       >       [0x509110, line 0x509100] 86 cycles
      721910500   3    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      721911000   3        Seq               Begin       >       [0x509110, line 0x509100] ST
      721911500   3        Seq                Done       >       [0x509110, line 0x509100] 1 cycles
      721911500   3    L1Cache               Store      M>M      [0x509100, line 0x509100]
      721922500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      722112500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      722113000   1    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      722125500   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      722143000   3    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      722155500   1        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      722155500   1    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      722155500   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      722165000   1        Seq               Begin       >       [0x509100, line 0x509100] ST
      722165500   1    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      722167500   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      722178000   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      722195500   1    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -1 p: 1
      722195500   3    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      722208000   1        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      722208000   1    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      722208500   1        Seq               Begin       >       [0x509100, line 0x509100] ST
      722209000   1        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      722209000   1    L1Cache               Store      M>M      [0x509100, line 0x509100]
      722220000   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      722710000   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      722710500   2    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      722723000   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      722740500   1    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      722753000   2        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      722753000   2    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      722753000   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      722765000   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      723304000   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      723304500   3    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      723317000   0    L2Cache             L1_GETS     SS>SS     [0x509100, line 0x509100] [NetDest (20)  - 0 1 1 1  - 0 0 0 0  -  - 0  -  -  -  -  -  -  -  -  -  -  -  -  -  -  -  - ]
      723334500   3        Seq                Done       >       [0x509100, line 0x509100] 61 cycles
      723334500   3    L1Cache       Data_all_Acks     IS>S      [0x509100, line 0x509100]
      723551500   1        Seq               Begin       >       [0x509100, line 0x509100] LD
      723552000   1        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      723552000   1    L1Cache                Load      S>S      [0x509100, line 0x509100]
      724126500   2        Seq               Begin       >       [0x509100, line 0x509100] LD
      724127000   2        Seq                Done       >       [0x509100, line 0x509100] 1 cycles
      724127000   2    L1Cache                Load      S>S      [0x509100, line 0x509100]
      724136500   2        Seq               Begin       >       [0x509108, line 0x509100] ST
      724137000   2    L1Cache               Store      S>SM     [0x509100, line 0x509100]
      724149500   0    L2Cache          L1_UPGRADE     SS>SS_MB  [0x509100, line 0x509100]
      724167000   1    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      724167000   3    L1Cache                 Inv      S>I      [0x509100, line 0x509100]
      724167000   2    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] -2 p: 2
      724179500   2    L1Cache                 Ack     SM>SM     [0x509100, line 0x509100] 1 p: 1
      724179500   2        Seq                Done       >       [0x509108, line 0x509100] 86 cycles
      724179500   2    L1Cache             Ack_all     SM>M      [0x509100, line 0x509100]
      724180000   2        Seq               Begin       >       [0x509108, line 0x509100] ST
      724180500   2        Seq                Done       >       [0x509108, line 0x509100] 1 cycles
      724180500   2    L1Cache               Store      M>M      [0x509100, line 0x509100]
      724191500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x509100, line 0x509100]
      724732000   3        Seq               Begin       >       [0x509100, line 0x509100] LD
      724732500   3    L1Cache                Load      I>IS     [0x509100, line 0x509100]
      724745000   0    L2Cache             L1_GETS     MT>MT_IIB [0x509100, line 0x509100]
      724762500   2    L1Cache            Fwd_GETS      M>S      [0x509100, line 0x509100]
      724775000   3        Seq                Done       >       [0x509100, line 0x509100] 86 cycles
      724775000   3    L1Cache        DataS_fromL1     IS>S      [0x509100, line 0x509100]
      724775000   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x509100, line 0x509100]
      724787000   0    L2Cache             Unblock  MT_SB>SS     [0x509100, line 0x509100]
      724816500   1        Seq               Begin       >       [0x284c00, line 0x284c00] LD
      724817000   1        Seq                Done       >       [0x284c00, line 0x284c00] 1 cycles
      724817000   1    L1Cache                Load      S>S      [0x284c00, line 0x284c00]
      725145500   2        Seq               Begin       >       [0x284c00, line 0x284c00] ST
      725146000   2    L1Cache               Store      I>IM     [0x284c00, line 0x284c00]
      725158500   0    L2Cache             L1_GETX     SS>SS_MB  [0x284c00, line 0x284c00]
      725176000   3    L1Cache                 Inv      S>I      [0x284c00, line 0x284c00]
      725176000   2    L1Cache                Data     IM>SM     [0x284c00, line 0x284c00] -2 p: 2
      725176000   1    L1Cache                 Inv      S>I      [0x284c00, line 0x284c00]
      725188500   2    L1Cache                 Ack     SM>SM     [0x284c00, line 0x284c00] 1 p: 1
      725188500   2        Seq                Done       >       [0x284c00, line 0x284c00] 86 cycles
      725188500   2    L1Cache             Ack_all     SM>M      [0x284c00, line 0x284c00]
      725189000   2        Seq               Begin       >       [0x284c00, line 0x284c00] ST
      725189500   2        Seq                Done       >       [0x284c00, line 0x284c00] 1 cycles
      725189500   2    L1Cache               Store      M>M      [0x284c00, line 0x284c00]
      725191000   2        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      725191500   2        Seq                Done       >       [0x284c80, line 0x284c80] 1 cycles
      725191500   2    L1Cache                Load      S>S      [0x284c80, line 0x284c80]
      725200500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x284c00, line 0x284c00]
      725202000   1        Seq               Begin       >       [0x284c00, line 0x284c00] LD
      725202500   1    L1Cache                Load      I>IS     [0x284c00, line 0x284c00]
      725215000   0    L2Cache             L1_GETS     MT>MT_IIB [0x284c00, line 0x284c00]
      725232500   2    L1Cache            Fwd_GETS      M>S      [0x284c00, line 0x284c00]
      725245000   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x284c00, line 0x284c00]
      725245000   1        Seq                Done       >       [0x284c00, line 0x284c00] 86 cycles
      725245000   1    L1Cache        DataS_fromL1     IS>S      [0x284c00, line 0x284c00]
      725251500   3        Seq               Begin       >       [0x284c00, line 0x284c00] ST
      725252000   3    L1Cache               Store      I>IM     [0x284c00, line 0x284c00]
      725257000   0    L2Cache             Unblock  MT_SB>SS     [0x284c00, line 0x284c00]
      725264500   0    L2Cache             L1_GETX     SS>SS_MB  [0x284c00, line 0x284c00]
      725280500   1        Seq               Begin       >       [0x284c00, line 0x284c00] LD
      725281000   1        Seq                Done       >       [0x284c00, line 0x284c00] 1 cycles
      725281000   1    L1Cache                Load      S>S      [0x284c00, line 0x284c00]
      725282000   3    L1Cache                Data     IM>SM     [0x284c00, line 0x284c00] -2 p: 2
      725282000   1    L1Cache                 Inv      S>I      [0x284c00, line 0x284c00]
      725282000   2    L1Cache                 Inv      S>I      [0x284c00, line 0x284c00]
      725294500   3    L1Cache                 Ack     SM>SM     [0x284c00, line 0x284c00] 1 p: 1
      725294500   3        Seq                Done       >       [0x284c00, line 0x284c00] 86 cycles
      725294500   3    L1Cache             Ack_all     SM>M      [0x284c00, line 0x284c00]
      725295000   3        Seq               Begin       >       [0x284c00, line 0x284c00] ST
      725295500   3        Seq                Done       >       [0x284c00, line 0x284c00] 1 cycles
      725295500   3    L1Cache               Store      M>M      [0x284c00, line 0x284c00]
      725297000   3        Seq               Begin       >       [0x284c80, line 0x284c80] LD
      725297500   3        Seq                Done       >       [0x284c80, line 0x284c80] 1 cycles
      725297500   3    L1Cache                Load      S>S      [0x284c80, line 0x284c80]
      725306500   0    L2Cache   Exclusive_Unblock  SS_MB>MT     [0x284c00, line 0x284c00]
      725316500   1        Seq               Begin       >       [0x284c00, line 0x284c00] LD
      725317000   1    L1Cache                Load      I>IS     [0x284c00, line 0x284c00]
      725329500   0    L2Cache             L1_GETS     MT>MT_IIB [0x284c00, line 0x284c00]
      725347000   3    L1Cache            Fwd_GETS      M>S      [0x284c00, line 0x284c00]
      725359500   1        Seq                Done       >       [0x284c00, line 0x284c00] 86 cycles
      725359500   1    L1Cache        DataS_fromL1     IS>S      [0x284c00, line 0x284c00]
      725359500   0    L2Cache             WB_Data MT_IIB>MT_SB  [0x284c00, line 0x284c00]
`;
