; The traffic of a 16-PE FFT's four exchange stages with no arithmetic to hide it: each PE streams WORDS words to
; PE k XOR 1, then 2, 4 and 8.

.equ WORDS, 512                 ; A multiple of 32.

        set       s1, 1
stage:  routexor  n0, s1
        set       s2, WORDS / 32
words:
        perm      v1, v0, n0
        perm      v2, v0, n0
        perm      v3, v0, n0
        perm      v4, v0, n0
        perm      v5, v0, n0
        perm      v6, v0, n0
        perm      v7, v0, n0
        perm      v8, v0, n0
        perm      v9, v0, n0
        perm      v10, v0, n0
        perm      v11, v0, n0
        perm      v12, v0, n0
        perm      v13, v0, n0
        perm      v14, v0, n0
        perm      v15, v0, n0
        perm      v16, v0, n0
        perm      v17, v0, n0
        perm      v18, v0, n0
        perm      v19, v0, n0
        perm      v20, v0, n0
        perm      v21, v0, n0
        perm      v22, v0, n0
        perm      v23, v0, n0
        perm      v24, v0, n0
        perm      v25, v0, n0
        perm      v26, v0, n0
        perm      v27, v0, n0
        perm      v28, v0, n0
        perm      v29, v0, n0
        perm      v30, v0, n0
        perm      v31, v0, n0
        perm      v32, v0, n0
        loop      s2, words
        shl       s1, s1, 1
        blt       s1, 16, stage
