//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// LOAD points base at the text as probe i sees it, and spreads the probe over two registers.
#define LOAD(i, base, mask, value) \
	MOVQ       (i*probe__size+probe_offset)(DI), base; \
	ADDQ       SI, base; \
	MOVQ       (i*probe__size+probe_mask)(DI), mask; \
	PUNPCKLQDQ mask, mask; \
	MOVQ       (i*probe__size+probe_value)(DI), value; \
	PUNPCKLQDQ value, value

// PROBE sets the bytes of result at whose places the probe passes.
#define PROBE(base, mask, value, result) \
	MOVOU   (base)(AX*1), result; \
	PAND    mask, result; \
	PCMPEQB value, result

// Sixteen places a turn with SSE2, which every amd64 processor has.
TEXT ·skip(SB), NOSPLIT, $0-40
	MOVQ text_base+0(FP), SI
	MOVQ places+16(FP), CX
	MOVQ probes+24(FP), DI
	LOAD(0, R8, X3, X4)
	LOAD(1, R9, X5, X6)
	LOAD(2, R10, X7, X8)
	SUBQ $16, CX
	MOVQ $-16, AX

next:
	ADDQ       $16, AX
	CMPQ       AX, CX
	JGT        done
	PREFETCHT0 1024(SI)(AX*1)
	PROBE(R8, X3, X4, X0)
	PROBE(R9, X5, X6, X1)
	PROBE(R10, X7, X8, X2)
	PAND       X1, X0
	PAND       X2, X0
	PMOVMSKB   X0, DX
	TESTL      DX, DX
	JZ         next
	BSFL       DX, DX
	ADDQ       DX, AX

done:
	MOVQ AX, skipped+32(FP)
	RET
