package snapfile

import "syscall"

// preferHugePages spares a large, fresh buffer most of its page faults, which
// would take longer than reading a file into it.
func preferHugePages(data []byte) {
	const worthwhile = 8 << 20
	if len(data) >= worthwhile {
		_ = syscall.Madvise(data, syscall.MADV_HUGEPAGE) // it is only advice
	}
}
