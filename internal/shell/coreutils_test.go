//go:build services

package shell

import "testing"

func (d dice) extent() string {
	return d.pick("", "-n "+d.pick("0", "1", "3", "+3", "-2", "+0", "-0", "200"), "-n5", "--lines=4", "-c "+d.pick("0", "7", "+9", "-30", "1K"))
}

func (d dice) sortOptions() string {
	return d.pick("", "", "-n", "-h", "-V") + " " + d.some("-r", "-u", "-f", "-b", "-s") + " " + d.pick("", "", "-t,", "-t ' '", `-t $'\t'`) + " " +
		d.pick("", "", "-k2", "-k2,2", "-k2,2n -k1,1r", "-k1.2,1.4", "-k2b,3", "-k3,3nr", "-k2.2b,2.3b", "-k2V", "-k3,1")
}

func (d dice) cutOptions() string {
	list := d.pick("1", "2", "1,3", "2-", "-2", "3,1-2", "2-4,3-9", "1,2,5-", "0", "3-2")
	return d.pick("-f"+list, "-d, -f "+list, "-d' ' -f"+list, "-s -d: -f"+list, "-c"+list, "-b "+list) + " " + d.pick("", "", "--complement", "--output-delimiter=+")
}

// filter reads standard input.
func (d dice) filter() string {
	return d.pick(
		"head "+d.extent(), "tail "+d.extent(), d.pick("head -3", "tail -4", "tail +5"), "wc "+d.some("-l", "-w", "-c", "-m"), "sort "+d.sortOptions(), "sort | uniq -c | sort -rn",
		"uniq "+d.some("-c", "-d", "-u", "-i", "-f1", "-s2", "-w3"), "cut "+d.cutOptions(), "cat "+d.some("-n", "-b", "-s", "-A", "-T", "-E"), "nl "+d.some("-ba", "-w3", "-s': '", "-v10"),
		"tr "+d.pick("a-z A-Z", "'[:upper:]' '[:lower:]'", `-d '\n'`, "-s ' '", `-cs '[:alnum:]' '\n'`, "-d '[:punct:]'", `' ,' '\n'`, "-ds a-e ' '", `'\t\055' _`, "abc", "z-a x", "-cd '0-9\\n'", "'[a-c]' '[x-z]'", "-s '[:space:]' -"),
	)
}

func (d dice) findExpression() string {
	test := func() string {
		return d.pick("", "", "! ", "-not ") + d.pick("-name '*.md'", "-name 'c*'", "-iname 'NOTES*'", "-name '[a-e]*'", "-path '*/guide/*'", "-ipath '*DEEP*'", "-type f", "-type d", "-type f,d", "-empty",
			`\( -type f -size +500c \)`, `\( -type f -size -2k \)`, `\( -type f -size 1 \)`, "-name '.*'", "-true")
	}
	return d.some("-maxdepth "+d.pick("0", "1", "2"), "-mindepth "+d.pick("1", "2")) + " " +
		d.pick("", test(), test()+" "+test(), test()+" -o "+test(), `\( `+test()+" -or "+test()+` \) -a `+test(), "-name guide -prune -o "+test()+" -print")
}

func TestFiltersAgreeWithGNU(t *testing.T) {
	compareWithGNU(t,
		func(d dice) string { return d.filter() + " < " + d.file() },
		func(d dice) string { return "cat " + d.files() + " | " + d.filter() },
		func(d dice) string { return "cat " + d.files() + " | " + d.filter() + " | " + d.filter() },
		func(d dice) string { return "sort " + d.sortOptions() + " " + d.files() },
		func(d dice) string {
			return d.pick("head "+d.extent()+d.pick("", " -q", " -v"), "tail "+d.extent(), "wc "+d.some("-l", "-w", "-c", "-m"), "cut "+d.cutOptions(), "cat -ns", "nl") + " " + d.files() + d.pick("", "", " api")
		})
}

func TestListingsAgreeWithGNU(t *testing.T) {
	start := func(d dice) string {
		return d.pick("", ".", "guide", "guide/", "./api guide/deep", "index.md", "missing api", "*")
	}
	compareWithGNU(t,
		func(d dice) string { return "ls " + d.some("-a", "-A", "-R", "-r", "-d", "-1", "-p") + " " + start(d) },
		func(d dice) string { return "ls " + d.pick("-S", "-Sr", "-F") + " " + d.files() },
		func(d dice) string { return "find " + start(d) + " " + d.findExpression() + " | sort" },
		func(d dice) string { return "find " + start(d) + " " + d.findExpression() + " >/dev/null" },
		func(d dice) string {
			return "find " + start(d) + " -type f " + d.pick(`-exec wc -l {} \;`, "-exec head -qn1 {} +", `-exec basename {} .md \;`, `-printf '%s %p %P|%f|%h|%d\n'`, `-exec echo a{}b \; -print`, `-exec false \; -o -print`) + " | sort"
		},
		func(d dice) string {
			return "find " + start(d) + " -type f " + d.pick("-print0 | sort -z | xargs -0", `| sort | xargs -d '\n'`, "| sort | xargs") + " " +
				d.pick("", "wc -l", "-n2", "-n 1 dirname", "-r head -n1", "-I{} echo '<{}>' {}", "-I % tail -n1 %", "-L2 echo", "basename -a", "false")
		},
		func(d dice) string {
			return "echo " + d.some("-n", "-e", "-E") + " " + d.pick(`'a "b c" d\ e\n  f'`, `'a\tb\x41\0101'`, `-- -x`, `"'x y' z" ''`) + d.pick("", " | xargs -n1", " | xargs -I@ echo [@]", " | wc")
		})
}
