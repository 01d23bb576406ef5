package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func (a *app) whyCommand() *cobra.Command {
	var f scanFlags
	cmd := &cobra.Command{
		Use:   "why KIND/NAME",
		Short: "Follow one object to what holds it up",
		Long: "Follow one object, of any kind, to what holds it up, in a cluster or a dump. It only reads.\n" +
			"Exits with 0 when the object is not stuck, 1 when it is, and 2 when it is not found or cannot be judged.",
		Example: fmt.Sprintf("  %[1]s why nodeclaim/gpu-7kq2d\n  %[1]s why job/train -n ml -f dump.yaml", a.program),
		RunE: func(cmd *cobra.Command, args []string) error {
			// kubectl takes KIND NAME too.
			word, name, _ := strings.Cut(strings.Join(args, "/"), "/")
			if word == "" || name == "" || strings.Contains(name, "/") {
				return fmt.Errorf("why takes one KIND/NAME, as in pod/train-0, and got %q; give a namespace with -n", strings.Join(args, " "))
			}
			if err := f.check(cmd); err != nil {
				return err
			}
			return a.why(cmd.Context(), &f, word, name)
		},
	}
	f.add(cmd)
	return cmd
}

func (a *app) why(ctx context.Context, f *scanFlags, word, name string) error {
	in, err := a.open(ctx, f)
	if err != nil {
		return a.refuse(f, nil, err)
	}
	errs := in.problems()
	victim, err := find(in, word, f.scope.namespace, name)
	if err != nil {
		return a.refuse(f, f.examined(&examined{}, in, nil), append(errs, err)...)
	}
	answer := diagnosis.Why(in, victim, diagnosis.Options{Options: f.scope.options, Rules: f.scope.rules})
	e := f.examined(&examined{}, in, nil)
	// -n only said where the victim is, and no other object was to be judged.
	e.Namespace = ""
	e.NoStatus = tally{}
	findings := []diagnosis.Finding{}
	switch {
	case answer.Finding != nil:
		a.status = exitStuck
		findings = append(findings, *answer.Finding)
	case answer.Verdict == diagnosis.TooYoung:
		e.TooYoung.add(named{Kind: victim.Kind().Name(), Namespace: victim.Metadata().Namespace, Name: name})
	case len(f.files) > 0 && statusless(victim):
		commands := diagnosis.GetCommands([]objects.Kind{victim.Kind()})
		return a.refuse(f, e, append(errs, fmt.Errorf("%s/%s cannot be judged: it has no status, so it is a manifest or was cut off. Use: %s", word, name, commands[0]))...)
	case answer.Verdict == diagnosis.Undecided:
		errs = append(errs, fmt.Errorf("cannot tell whether %s/%s is stuck: its chain ends at what was not read", word, name))
	}

	defer a.complain(errs...)
	if f.output.format == "json" {
		return writeJSON(a.out, findingsDocument{findingsSchema, findings, &answer, e, messages(errs)})
	}
	t := a.text(f.scope.options.Now, f.output.all)
	t.chain(answer.Chain, "", "")
	t.line("")
	t.verdict(answer)
	t.advice(answer.Do, answer.DoNot, answer.Fetch)
	if answer.Finding != nil {
		t.upstream(answer.Finding.Upstream)
	}
	t.examined(e)
	return t.flush()
}

func (t *text) verdict(answer diagnosis.Answer) {
	switch answer.Verdict {
	case diagnosis.Stuck:
		t.line("Stuck (%s). %s: %s", answer.Finding.Confidence, answer.Finding.Rule, answer.Finding.Title)
	case diagnosis.TooYoung:
		t.line("Too young to judge. If nothing changes, it counts as stuck from %s.", answer.Due.Format(time.RFC3339))
	case diagnosis.Waiting:
		t.line("It is waiting, and nothing that was read is wrong.")
	case diagnosis.Undecided:
		t.line("Cannot tell: the chain ends at what was not read.")
	case diagnosis.Clear:
		t.line("It is not stuck, by what was read.")
	}
}

// find returns the object that a user names as kubectl would. Without a namespace, it looks in all.
func find(in input, word, namespace, name string) (objects.Object, error) {
	kinds := kindsCalled(word, in.names())
	if len(kinds) == 0 {
		return nil, fmt.Errorf("no kind called %q was found; `kubectl api-resources` lists a cluster's kinds", word)
	}
	var found []objects.Object
	var names []string
	for _, kind := range kinds {
		matches := lookUp(in, kind, namespace, name)
		for _, o := range matches {
			names = append(names, strings.TrimSuffix(kind.Resource()+"/"+name+" -n "+o.Metadata().Namespace, " -n "))
		}
		found = append(found, matches...)
		// As in kubectl, job is batch's before it is Volcano's.
		if len(found) > 0 && kind.API().Known() {
			break
		}
	}
	where := strings.TrimSuffix(" in the namespace "+namespace, " in the namespace ")
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s/%s could be %s", word, name, andMore(names[:min(len(names), byName)], len(names)))
	case in.Coverage(kinds[0], namespace) == objects.Whole:
		return nil, fmt.Errorf("%s/%s does not exist%s", word, name, where)
	}
	return nil, fmt.Errorf("%s/%s is not in what could be read%s. Try: %s", word, name, where, diagnosis.GetCommands(kinds[:1])[0])
}

func lookUp(in input, kind objects.Kind, namespace, name string) []objects.Object {
	// An object of a kind that has no namespace is found whatever -n says.
	for _, ns := range []string{namespace, ""} {
		if o, presence := in.Get(kind, ns, name); presence == objects.Present {
			return []objects.Object{o}
		}
	}
	return slices.DeleteFunc(slices.Clone(in.List(kind, namespace)), func(o objects.Object) bool { return o.Metadata().Name != name })
}

// kindsCalled returns the kinds that a word such as po, pods or jobs.v1.batch may mean, well-known ones first.
func kindsCalled(word string, all map[objects.Kind][]string) []objects.Kind {
	word, qualifier, _ := strings.Cut(strings.ToLower(word), ".")
	_, afterVersion, _ := strings.Cut(qualifier, ".")
	var known, others []objects.Kind
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		group := kind.Group()
		inGroup := qualifier == "" || qualifier == group || strings.HasPrefix(qualifier, "v") && afterVersion == group || strings.HasPrefix(group, qualifier+".")
		switch {
		case !inGroup || !strings.EqualFold(word, kind.Name()) && !slices.Contains(all[kind], word):
		case kind.API().Known():
			known = append(known, kind)
		default:
			others = append(others, kind)
		}
	}
	return append(known, others...)
}
