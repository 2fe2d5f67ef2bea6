package declared

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
)

const (
	// costLimit is the API server's own limit for one expression.
	costLimit     = 1_000_000
	maxExpression = 4096
)

// environment is built on first use, since most commands meet no expression.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("self", cel.DynType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings())
})

// expectation is CEL over an answer. The zero value takes any answer.
type expectation struct {
	text    string
	program cel.Program
}

func newExpectation(text string, at *field.Path) (expectation, []Problem) {
	if text == "" {
		return expectation{}, nil
	}
	program, err := compile(text)
	if err != nil {
		return expectation{}, []Problem{{at, err.Error() + `: write a CEL condition over self, such as "has(self.spec)"`}}
	}
	return expectation{text, program}, nil
}

func compile(text string) (cel.Program, error) {
	if len(text) > maxExpression {
		return nil, fmt.Errorf("it is longer than %d bytes", maxExpression)
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("%s, at line %d, column %d", first.Message, first.Location.Line(), first.Location.Column()+1)
	}
	if result := ast.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("its result has the type %s, not bool", result)
	}
	return env.Program(ast, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(100))
}

// judge evaluates the expression. See is a command that shows the answer.
func (e expectation) judge(ctx context.Context, answer any, see string) outcome {
	if e.program == nil {
		return passed
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	value, _, err := e.program.ContextEval(ctx, map[string]any{"self": answer})
	text := phrase.Short(e.text, 400)
	switch {
	case value == types.True:
		return passed
	case value == types.False:
		return outcome{addon.Failed, "the answer does not meet " + text, "see the answer: " + see}
	case ctx.Err() != nil || errors.As(err, new(interpreter.EvalCancelledError)):
		return outcome{addon.Inconclusive, "it costs too much to evaluate " + text, "simplify the expression, or ask for fewer objects"}
	}
	// CEL's errors quote values, so they are left out.
	return outcome{addon.Failed, "the answer lacks a field, or has another type, than is needed for " + text, "see the answer: " + see}
}
