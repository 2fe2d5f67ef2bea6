package command

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/cmd/addonctl/internal/output"
)

// computed stands for the parts of a message that the program fills in.
const computed = "COMPUTED"

// commandEnd is the rest of a command: words up to a comment, a pipe, or the punctuation of the sentence around it.
const commandEnd = `addonctl((?: +(?:'[^'\n]*'|\\.|[,.:][^\s"]|[^\s'"#|&;<>(),.:` + "`" + `])+)+)`

var (
	// In a message, a command starts a line or follows a colon. Prose that starts so is told apart by its verb.
	commandInMessage = regexp.MustCompile(`(?m)(?:^ *|: |&& |"|with |run )` + commandEnd)
	proseInMessage   = regexp.MustCompile(`^(` + computed + `|[a-z]+s|never|cannot|did|made|will|would|may|can|and|or|that|of|for)$`)
	codeSpan         = regexp.MustCompile("`" + commandEnd)
	shellBlock       = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	commandInBlock   = regexp.MustCompile(`(?m)(?:^ *|[|&(] *)` + commandEnd)
	shellWord        = regexp.MustCompile(`(?:'[^']*'|\S)+`)
	formatVerb       = regexp.MustCompile(`%[\[\]\d.]*[sqdv]`)
	placeholder      = regexp.MustCompile(`[A-Z]{2}`)
)

// eachFile calls visit with each file of the repository that has the extension, except for the tests.
func eachFile(t *testing.T, extension string, visit func(path string)) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"test", "testdata", "hack", "bin", "dist", ".git"}, entry.Name()):
			return filepath.SkipDir
		case filepath.Ext(path) == extension && !strings.HasSuffix(path, "_test.go"):
			visit(path)
		}
		return nil
	}))
}

func commandsIn(pattern *regexp.Regexp, text string) (commands [][]string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		commands = append(commands, shellWord.FindAllString(match[1], -1))
	}
	return commands
}

// messagesOf returns the texts of a Go file, each with the parts that are added to it.
func messagesOf(t *testing.T, path string) (messages []string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	var joined func(ast.Expr) string
	visit := func(node ast.Node) bool {
		_, isLiteral := node.(*ast.BasicLit)
		if sum, isSum := node.(*ast.BinaryExpr); isLiteral || isSum && sum.Op == token.ADD {
			messages = append(messages, formatVerb.ReplaceAllString(joined(node.(ast.Expr)), computed))
			return false
		}
		return true
	}
	joined = func(e ast.Expr) string {
		if literal, is := e.(*ast.BasicLit); is {
			text, _ := strconv.Unquote(literal.Value) // A number gives no text.
			return text
		}
		if sum, is := e.(*ast.BinaryExpr); is && sum.Op == token.ADD {
			return joined(sum.X) + joined(sum.Y)
		}
		ast.Inspect(e, visit)
		return computed
	}
	ast.Inspect(file, visit)
	return messages
}

// parse finds the command, and checks that it has those flags. The values may be placeholders, so it checks none.
func parse(words []string) (*cobra.Command, error) {
	root := Root()
	root.InitDefaultHelpCmd()
	cmd, rest, err := root.Find(words)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	cmd.Flags().AddFlagSet(cmd.InheritedFlags())
	// A sentence may name a flag without its value.
	err = cmd.Flags().ParseAll(rest, func(*pflag.Flag, string) error { return nil })
	if _, lacksValue := errors.AsType[*pflag.ValueRequiredError](err); err != nil && !lacksValue {
		return nil, err
	}
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 && !placeholder.MatchString(args[0]) {
		return nil, fmt.Errorf("%s has no command %s", cmd.CommandPath(), args[0])
	}
	return cmd, nil
}

func isParent(name string) bool {
	cmd, err := parse([]string{name})
	return err == nil && cmd.HasSubCommands()
}

func TestEveryCommandInTheDocsParses(t *testing.T) {
	count := 0
	eachFile(t, ".md", func(path string) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		commands := commandsIn(codeSpan, string(text))
		for _, block := range shellBlock.FindAllString(string(text), -1) {
			commands = append(commands, commandsIn(commandInBlock, strings.ReplaceAll(block, "\\\n", " "))...)
		}
		for _, words := range commands {
			count++
			_, err := parse(words)
			assert.NoError(t, err, "%s: addonctl %s", path, strings.Join(words, " "))
		}
	})
	assert.Greater(t, count, 100)
}

func TestEveryCommandInAMessageRunsAsPrinted(t *testing.T) {
	count := 0
	eachFile(t, ".go", func(path string) {
		for _, words := range commandsIn(commandInMessage, strings.Join(messagesOf(t, path), "\n")) {
			if proseInMessage.MatchString(words[0]) && !slices.Contains(commandNames(Root()), words[0]) {
				continue
			}
			if len(words) > 1 && words[1] == computed && isParent(words[0]) {
				continue
			}
			count++
			line := strings.Join(words, " ")
			cmd, err := parse(words)
			if assert.NoError(t, err, "%s: addonctl %s", path, line) && cmd.Name() == "update" {
				assert.Greater(t, len(words), 2, "%s: addonctl %s is refused, since it changes nothing", path, line)
			}
		}
	})
	assert.Greater(t, count, 100)
}

func TestEveryPrintedCommandIsPointedAtTheSameCluster(t *testing.T) {
	needsNoCluster := regexp.MustCompile(`^addonctl (version|options|completion|validate|manager manifests)`)
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		for _, child := range cmd.Commands() {
			check(child)
		}
		if cmd.HasSubCommands() || needsNoCluster.MatchString(cmd.CommandPath()) {
			return
		}
		var printed strings.Builder
		text := output.NewText(output.Stream{Writer: &printed}, output.Invocation{Context: "prod"})
		text.Advice("%s", cmd.CommandPath())
		require.NoError(t, text.Flush())
		assert.Contains(t, printed.String(), "--context prod", "add it to printedCommand in output/invocation.go")
	}
	check(Root())
}

func TestNoMessageGuessesFromAfar(t *testing.T) {
	eachFile(t, ".go", func(path string) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Empty(t, regexp.MustCompile(`.*did you mean.*Nearest\(.*`).FindString(string(text)), "%s: use suggest.Advice", path)
	})
}
