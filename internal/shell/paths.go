package shell

import (
	"path"
	"strings"
)

func pwd(p *process) int {
	p.parse("L P")
	p.print(p.dir.path(), "\n")
	return 0
}

func basename(p *process) int {
	o := p.parse("+a|multiple s|suffix=")
	names := o.operands
	suffix, _ := o.value("s")
	if len(names) == 0 || len(names) > 2 && !o.has("a", "s") {
		p.fail(1, "takes a name and perhaps a suffix, or -a and several names")
	}
	if len(names) == 2 && !o.has("a", "s") {
		names, suffix = names[:1], names[1]
	}
	for _, name := range names {
		if name != "" {
			name = path.Base(name)
		}
		if name != suffix {
			name = strings.TrimSuffix(name, suffix)
		}
		p.print(name, "\n")
	}
	return 0
}

func dirname(p *process) int {
	names := p.parse("").operands
	if len(names) == 0 {
		p.fail(1, "missing operand")
	}
	for _, name := range names {
		p.print(folderOf(name), "\n")
	}
	return 0
}

// folderOf differs from path.Dir in leaving "./" and ".." as they were typed.
func folderOf(name string) string {
	folder, _ := path.Split(strings.TrimRight(name, "/"))
	if folder = strings.TrimRight(folder, "/"); folder != "" {
		return folder
	}
	if strings.HasPrefix(name, "/") {
		return "/"
	}
	return "."
}
