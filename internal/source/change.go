package source

// A Change gives one file new content, or removes it.
type Change struct {
	// Path is from the project's root.
	Path   string
	Data   []byte
	Remove bool
	// MovedFrom is the file whose mode a new file takes. Removing that one is a change of its own.
	MovedFrom string
}
