package search

import (
	"slices"
	"strings"
)

// englishSynonyms has, on each line, words that software's docs and their readers use for one another.
const englishSynonyms = `
folder directory dir
delete remove drop erase
uninstall remove
clear clean purge flush wipe prune
create generate scaffold
add append insert
change modify edit alter
update upgrade bump
rename move
copy duplicate clone
combine merge concatenate join
split divide partition
convert transform cast
fetch retrieve obtain
read load
save write store persist
print log output
display render
list enumerate
search locate lookup
run execute launch invoke
start launch begin
stop kill terminate cancel abort halt
restart reload refresh
wait block await
enable activate
disable deactivate prevent suppress
skip ignore exclude omit
allow permit
deny reject forbid refuse
hide suppress silence
check verify validate
fix repair troubleshoot resolve
debug troubleshoot diagnose
deploy publish release
install setup
configure configuration config setting option preference
parameter param argument arg
flag option switch
variable var
environment env
function method callback
property attribute field key
package library module dependency
plugin extension addon integration
repository repo
application app
documentation docs
database db
authentication auth login signin
authorization permission
credential password secret token
certificate cert ssl tls
url link address
route path endpoint
request call
response reply
error exception failure crash
warning warn
limit maximum max quota
minimum min
size length
number count
timeout deadline
increase raise increment
decrease reduce lower shrink
slow performance speed fast latency
parallel concurrent
async asynchronous
sync synchronous
automatic auto
default fallback
custom own
multiple several
example sample demo
tutorial guide walkthrough
overview introduction intro
terminal cli shell console command
machine host server node
image picture photo img
style css stylesheet
color colour
translate translation i18n internationalization localization locale language
accessibility a11y
kubernetes k8s
javascript js
typescript ts
python py
markdown md
regex regexp pattern
string text str
integer int
boolean bool
array list
dictionary dict map mapping
null none nil undefined
empty blank
sort order
pin lock freeze
mock stub fake spy
test spec
comment annotation
production prod
development dev
temporary temp tmp
information info
statistics stats metrics
specification spec
email mail
price pricing cost billing
user account member
navigation nav menu sidebar
old legacy deprecated outdated stale
new latest
migrate migration upgrade
undo revert rollback
compile build
minify compress
offline airgapped
monorepo workspace
`

func init() {
	English.synonyms = map[string][]string{}
	for line := range strings.Lines(englishSynonyms) {
		stems := strings.Fields(line)
		for i, word := range stems {
			stems[i] = English.stem(word)
		}
		for _, stem := range stems {
			for _, other := range stems {
				if other != stem && !slices.Contains(English.synonyms[stem], other) {
					English.synonyms[stem] = append(English.synonyms[stem], other)
				}
			}
		}
	}
}
