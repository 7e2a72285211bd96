package hosts

// A Connector is an app that is given a server's URL in its settings, and calls it from its maker's machines.
type Connector struct {
	ID, Name string
	// Steps are plain text.
	Steps []string
}

// Connectors are the apps that Docent has steps for.
var Connectors = []Connector{
	{"claude", "Claude", []string{
		"Serve the docs at a public HTTPS URL, open or behind OAuth. Claude calls it from Anthropic's servers, also from the desktop app.",
		"On the web or in the desktop app, open Customize > Connectors and choose Add custom connector. On a Team or Enterprise plan an owner does this, in Organization settings > Connectors.",
		"Enter a name and the endpoint's URL, and choose Add. If the docs need a sign-in, choose Connect.",
		"In a chat, turn it on under + > Connectors.",
	}},
	{"chatgpt", "ChatGPT", []string{
		"Serve the docs at a public HTTPS URL, open or behind OAuth. ChatGPT calls it from OpenAI's servers, and cannot send a static token.",
		"On the web, turn on Developer mode in Settings > Security and login. It needs a paid plan, and in a workspace an admin's permission.",
		"Open Plugins (Apps in older versions) and add an MCP server. Enter a name and the endpoint's URL, choose OAuth or no authentication, and choose Create.",
		"In a chat, pick it from the + menu.",
		"Deep research and company knowledge call only tools named search and fetch. To offer those, set search: true under tools in docent.yaml.",
	}},
}
