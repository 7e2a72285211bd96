package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/config"
)

const (
	readerTokenVariable = "DOCENT_TOKEN"
	authorTokenVariable = "DOCENT_AUTHOR_TOKEN"
)

var authFlags = []string{"issuer", "resource", "audience", "scope", "subject", "accept-plain-jwt"}

func addAuthFlags(command *cobra.Command, options *auth.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Issuer, "issuer", "", "accept only OAuth tokens from the authorization server at this `URL`")
	flags.StringVar(&options.Resource, "resource", "", "with --issuer, the `URL` that clients call, such as https://docs.example.com/mcp")
	flags.StringVar(&options.Audience, "audience", "", "the `name` that tokens have as their audience (default: --resource)")
	flags.StringArrayVar(&options.Scopes, "scope", nil, "require and advertise this `scope`; repeatable")
	flags.StringArrayVar(&options.Subjects, "subject", nil, "allow only tokens with this `sub`; repeatable")
	flags.BoolVar(&options.AcceptPlainJWT, "accept-plain-jwt", false, "for an issuer whose access tokens have the type JWT, not at+jwt")
}

func readerAuth(command *cobra.Command, flags auth.Options, operator config.Operator) (auth.Options, error) {
	return authOf(command, flags, operator.Auth, readerTokenVariable)
}

// authorAuth takes nothing from the reader's settings, and makes sure that they differ.
func authorAuth(command *cobra.Command, flags auth.Options, operator config.Operator) (auth.Options, error) {
	options, err := authOf(command, flags, operator.Author.Auth, authorTokenVariable)
	switch {
	case err != nil || !servesHTTP(command):
		return options, err
	case options.IsZero():
		return options, errors.New("the authoring server is never served over HTTP without authentication; " +
			"give --issuer URL --resource URL (author.auth in the --config file), or set " + authorTokenVariable)
	case options.Issuer != "" && cmp.Or(options.Audience, options.Resource) == strings.TrimSpace(cmp.Or(operator.Auth.Audience, operator.Auth.Resource)):
		return options, errors.New("the authoring server has the reader's audience, so it would take the reader's tokens; give it a resource or audience of its own")
	}
	return options, nil
}

func servesHTTP(command *cobra.Command) bool { return command.Flag("http").Value.String() != "" }

// authOf completes the flags from the operator's file and the environment.
// A setting that came out empty, as from an unset shell variable, never means "public".
func authOf(command *cobra.Command, flags auth.Options, file config.Auth, variable string) (auth.Options, error) {
	flagged := slices.IndexFunc(authFlags, command.Flags().Changed)
	if !servesHTTP(command) {
		// Whoever starts the process can read the files, and the variable may be meant for another server.
		if flagged >= 0 {
			return auth.Options{}, fmt.Errorf("--%s is for HTTP; add --http 8080, or leave it out", authFlags[flagged])
		}
		return auth.Options{}, nil
	}
	token, isSet := os.LookupEnv(variable)
	if token = strings.TrimSpace(token); flagged < 0 && !file.Given {
		return staticToken(variable, token, isSet)
	}
	either := func(flag, key string) string { return strings.TrimSpace(cmp.Or(flag, key)) }
	options := auth.Options{
		Issuer: either(flags.Issuer, file.Issuer), Resource: either(flags.Resource, file.Resource), Audience: either(flags.Audience, file.Audience),
		Scopes: orList(flags.Scopes, file.Scopes), AdvertisedScopes: file.AdvertisedScopes,
		Subjects: orList(flags.Subjects, file.Subjects), AcceptPlainJWT: file.AcceptPlainJWT,
	}
	if command.Flags().Changed("accept-plain-jwt") {
		options.AcceptPlainJWT = flags.AcceptPlainJWT
	}
	if options.Issuer == "" || options.Resource == "" {
		return options, fmt.Errorf("OAuth is only partly set up; give both --issuer URL and --resource URL, or no OAuth setting and a static token in %s", variable)
	}
	return options, nil
}

// announceAuth says who is let in, since a variable that is missing or left over changes that unseen.
func announceAuth(logger *slog.Logger, options auth.Options, variable string) {
	switch {
	case options.Token != "":
		logger.Info("callers need the token in " + variable)
	case options.Issuer != "":
		logger.Info(fmt.Sprintf("callers need a token from %s for %s", options.Issuer, cmp.Or(options.Audience, options.Resource)))
		if os.Getenv(variable) != "" { // doctor, search and read send it, so it may well be set
			logger.Warn(variable + " is ignored, since there is an issuer")
		}
	}
}

func staticToken(variable, token string, isSet bool) (auth.Options, error) {
	switch {
	case isSet && token == "":
		return auth.Options{}, fmt.Errorf("%s is set but empty; give it a token, as from `openssl rand -hex 32`, or unset it", variable)
	case isSet && strings.TrimSpace(os.Getenv(readerTokenVariable)) == strings.TrimSpace(os.Getenv(authorTokenVariable)):
		return auth.Options{}, errors.New(readerTokenVariable + " and " + authorTokenVariable + " are the same, which would let every reader edit; give each its own value")
	}
	return auth.Options{Token: token}, nil
}
