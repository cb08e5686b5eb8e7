// Forwhy is an expert system shell: it asks questions, draws conclusions and explains them.
//
//	forwhy FILE...                  opens the prompt
//	forwhy VERB FILE... [-q TEXT]   runs one of its commands
//
// The verbs and their flags come from the command table of package repl.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/forwhy/repl"
)

func main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	console := repl.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Interrupts: interrupts, Exit: exit}

	status := repl.Answered
	root := rootCommand(func(inv repl.Invocation) { status = console.Run(inv) })
	if failed, err := root.ExecuteC(); err != nil {
		err = fmt.Errorf("%w; see %s --help", err, failed.CommandPath())
		status = console.Refuse(err, slices.Contains(os.Args, "--"+repl.JSONFlag.Name))
	}
	exit(status)
}

func exit(status repl.Status) { os.Exit(int(status)) }

func rootCommand(run func(repl.Invocation)) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "forwhy [FILE...]",
		Long: "forwhy is an expert system shell: it asks questions, draws conclusions and explains them.\n\n" +
			"With no verb it loads the files and opens a prompt. A FILE is a .rules file, or @name for an example.",
		Example:       "  forwhy consult @bacteremia\n  forwhy ask @family -q 'parent(?x, ?y)'",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	wire(root, nil, repl.PromptFlags(), run)
	for _, verb := range repl.Verbs() {
		command := &cobra.Command{Use: verb.Name + " [FILE...]", Short: verb.Summary, Long: verb.Description()}
		if verb.Example != "" {
			command.Example = fmt.Sprintf("  forwhy %s FILE -q '%s'", verb.Name, verb.Example)
		}
		wire(command, verb, verb.Flags(), run)
		root.AddCommand(command)
	}
	return root
}

// wire gives a cobra command the flags of a verb, and has it hand them to run.
func wire(command *cobra.Command, verb *repl.Command, flags []repl.Flag, run func(repl.Invocation)) {
	inv, set := repl.Invocation{Verb: verb}, command.Flags()
	if verb != nil && verb.Text != "" {
		set.StringVarP(&inv.Text, "query", "q", "", "the `"+strings.Trim(verb.Text, "[]")+"` that would follow the verb at the prompt")
	}
	for _, f := range flags {
		if f.Value == "" {
			set.Bool(f.Name, false, f.Help)
		} else {
			set.String(f.Name, "", strings.Replace(f.Help, f.Value, "`"+f.Value+"`", 1))
		}
	}
	command.Args = cobra.ArbitraryArgs
	command.Run = func(_ *cobra.Command, files []string) {
		for _, f := range flags {
			if given := set.Lookup(f.Name); given.Changed {
				inv.Settings = append(inv.Settings, repl.Setting{Name: f.Name, Value: given.Value.String()})
			}
		}
		inv.Files = files
		run(inv)
	}
}
