package chart

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// strategicMerge applies a patch as Kustomize does: it changes no object's kind, name or namespace.
func strategicMerge(patch *kyaml.RNode) func(*kube.Object) (*kube.Object, error) {
	return func(o *kube.Object) (*kube.Object, error) {
		eachEnvList(o.Object, maskShadowed)
		own := patch.Copy()
		own.SetApiVersion(o.GetAPIVersion())
		own.SetKind(o.GetKind())
		merged, err := patchstrategicmerge.Filter{Patch: own}.Filter([]*kyaml.RNode{kyaml.NewRNode(nodeOf(o.Object))})
		if err != nil {
			return nil, errors.New(unquotedCause(err))
		}
		if len(merged) == 0 || merged[0].IsNilOrEmpty() {
			return nil, nil
		}
		patched, err := objectOfNode(merged[0])
		if err != nil {
			return nil, err
		}
		eachEnvList(patched.Object, unmaskShadowed)
		patched.SetGroupVersionKind(o.GroupVersionKind())
		patched.SetName(o.GetName())
		patched.SetNamespace(o.GetNamespace())
		return patched, nil
	}
}

// nodeOf builds YAML without going through text, which does not keep every string.
func nodeOf(value any) *kyaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &kyaml.Node{Kind: kyaml.MappingNode, Tag: kyaml.NodeTagMap}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			node.Content = append(node.Content, nodeOf(key), nodeOf(value[key]))
		}
		return node
	case []any:
		node := &kyaml.Node{Kind: kyaml.SequenceNode, Tag: kyaml.NodeTagSeq}
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
		return node
	case string:
		node := &kyaml.Node{Kind: kyaml.ScalarNode, Tag: kyaml.NodeTagString, Value: value}
		if kyaml.IsValueNonString(value) {
			node.Style = kyaml.DoubleQuotedStyle
		}
		return node
	}
	text, _ := json.Marshal(value) // It is a number, a boolean or null.
	node := &kyaml.Node{Kind: kyaml.ScalarNode, Value: string(text)}
	node.Tag = node.ShortTag() // Kustomize would quote a value without a tag.
	return node
}

func objectOfNode(node *kyaml.RNode) (*kube.Object, error) {
	tagStrings(node.YNode())
	var content map[string]any
	if err := node.YNode().Decode(&content); err != nil {
		return nil, errors.New(unquotedCause(err))
	}
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, errors.New(unquotedCause(err))
	}
	o := &kube.Object{}
	return o, json.Unmarshal(encoded, &o.Object)
}

// tagStrings marks as strings all keys, dates, and quoted values. Kustomize keeps the quotes of a value that a patch replaces.
func tagStrings(node *kyaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == kyaml.MappingNode && i%2 == 0
		if child.Kind == kyaml.ScalarNode && (isKey || child.Style == kyaml.DoubleQuotedStyle || child.Tag == "!!timestamp") {
			child.Tag = kyaml.NodeTagString
		}
		tagStrings(child)
	}
}

// eachEnvList replaces every list that is named env.
func eachEnvList(value any, replace func([]any) []any) {
	switch value := value.(type) {
	case map[string]any:
		if env, isList := value["env"].([]any); isList {
			value["env"] = replace(env)
		}
		for _, child := range value {
			eachEnvList(child, replace)
		}
	case []any:
		for _, child := range value {
			eachEnvList(child, replace)
		}
	}
}

// shadowMark joins a variable's name and its position. No name holds an equals sign.
const shadowMark = "=shadowed="

// maskShadowed renames each variable that is listed again later. Kustomize would keep the first, and in a pod the last one counts.
func maskShadowed(env []any) []any {
	for i, variable := range env {
		if name := variableName(variable); name != "" && listsVariable(env[i+1:], name) {
			variable.(map[string]any)["name"] = fmt.Sprint(name, shadowMark, i)
		}
	}
	return env
}

// unmaskShadowed gives the names back. It drops a variable that is no longer shadowed, because the patch moved or deleted the last one.
func unmaskShadowed(env []any) []any {
	kept := make([]any, 0, len(env))
	for i, variable := range env {
		if name, _, masked := strings.Cut(variableName(variable), shadowMark); masked {
			if !listsVariable(env[i+1:], name) {
				continue
			}
			variable.(map[string]any)["name"] = name
		}
		kept = append(kept, variable)
	}
	return kept
}

func listsVariable(env []any, name string) bool {
	return slices.ContainsFunc(env, func(variable any) bool { return variableName(variable) == name })
}

func variableName(variable any) string {
	fields, _ := variable.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}
