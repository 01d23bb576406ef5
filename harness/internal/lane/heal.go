package lane

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
	"github.com/wedge-k8s/wedge/internal/pause"
	"github.com/wedge-k8s/wedge/reports/record"
)

const remediatorName = "unwedge"

// remediate lets the remediator make one repair, and waits for the victim. A
// state that would need a second repair has not been healed by the first.
func (t *trial) remediate(ctx context.Context) error {
	if t.config.InstallsChart {
		return t.deploy(ctx)
	}
	account, err := t.bed.remediatorAccount(ctx, t.config)
	if err != nil {
		return fmt.Errorf("granting the remediator its role: %w", err)
	}
	config, err := t.bed.proxy.Connect(proxy.Client{Name: remediatorName, Scope: t.spec.Name, As: account})
	if err != nil {
		return err
	}
	scenario := t.config.Scenario
	// Per-node trials share their cluster, and one's repair must not reach another's control.
	ours := func(_, namespace, name string) bool {
		return !scenario.Subject.PerNode || strings.Contains(namespace+"/"+name, t.spec.Name)
	}
	t.stage.Timeline().Say(record.Note, "the remediator runs")
	for began := time.Now(); ; {
		attempt := time.Now()
		repairs, failure := t.config.Remediator.Repair(ctx, config, scenario.Rule, filepath.Join(t.bed.dir, "backups"), ours)
		if len(repairs) > 0 {
			t.result.Repairs = repairs
			return t.awaitHealing(ctx, attempt, scenario.Oracle.Heal)
		}
		sight, err := t.look(ctx)
		switch {
		case err != nil:
			return err
		case sight.IsThrough():
			return t.tooShort()
		case time.Since(began) > scenario.Oracle.Deadline:
			t.result.Outcome, t.result.Reason = record.Stuck, "the remediator repaired nothing: "+sight.String()
			if failure != nil {
				t.result.Reason += "\n" + failure.Error()
			}
			return nil
		}
		if err := pause.For(ctx, 500*time.Millisecond); err != nil {
			return err
		}
	}
}

func (t *trial) tooShort() error {
	return fmt.Errorf("the victim was judged stuck and then got through with no repair, so the settling time of %s is too short", t.spec.Settle)
}

// upgrade replaces the subject with another version, and waits for the victim.
func (t *trial) upgrade(ctx context.Context) error {
	old := t.bed.subject
	t.stage.Timeline().Say(record.Note, "the subject is upgraded to "+t.spec.Upgrade.Version)
	t.bed.subject = nil
	if err := old.close(); err != nil {
		return err
	}
	upgraded, err := t.bed.launch(ctx, t.config.Scenario.Subject, clusters.Site{Binary: *t.spec.Upgrade, Args: t.spec.Args}, old.log)
	if err != nil {
		return err
	}
	t.bed.subject = upgraded
	t.setSubject(upgraded)
	t.result.Repairs = []string{fmt.Sprintf("upgraded %s to %s", t.spec.Upgrade.Name, t.spec.Upgrade.Version)}
	// A program that has just started has more to do than one that is warm.
	return t.awaitHealing(ctx, time.Now(), t.config.Scenario.Oracle.Deadline)
}

// awaitHealing gives the victim the whole limit, whatever shape it is in meanwhile.
func (t *trial) awaitHealing(ctx context.Context, since time.Time, limit time.Duration) error {
	limit = cmp.Or(limit, t.config.Scenario.Oracle.Deadline)
	for began := time.Now(); ; {
		changed, overdue := t.stage.Timeline().Changed(), time.Since(began) > limit
		sight, err := t.look(ctx)
		switch {
		case err != nil:
			return err
		case sight.IsThrough():
			t.result.Outcome, t.result.Reason, t.result.Heal = record.Healed, sight.String(), time.Since(since)
			return nil
		case overdue && sight.IsStuck():
			t.result.Outcome, t.result.Reason = record.Stuck, "still stuck afterwards: "+sight.String()
			return nil
		case overdue:
			return &stage.Overdue{What: "the victim after the repair: " + sight.String(), Deadline: limit}
		}
		if err := t.stage.Pause(ctx, changed); err != nil {
			return err
		}
	}
}

// remediatorAccount returns credentials with the rights of the scenario's rule, and no others.
func (b *bed) remediatorAccount(ctx context.Context, c Config) (*rest.Config, error) {
	b.remediatorMu.Lock()
	defer b.remediatorMu.Unlock()
	if b.remediator != nil {
		return b.remediator, nil
	}
	rules, err := c.Remediator.Rules(c.Scenario.Rule)
	if err != nil {
		return nil, err
	}
	named := metav1.ObjectMeta{Name: remediatorName}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: remediatorName, Namespace: "default"}}
	for _, object := range []client.Object{
		account,
		&rbacv1.ClusterRole{ObjectMeta: named, Rules: rules},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: named,
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: remediatorName},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account.Name, Namespace: account.Namespace}},
		},
	} {
		if err := b.admin.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return nil, err
		}
	}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 3600))}}
	if err := b.admin.SubResource("token").Create(ctx, account, token); err != nil {
		return nil, err
	}
	b.remediator = rest.AnonymousClientConfig(b.cluster.Config())
	b.remediator.BearerToken = token.Status.Token
	return b.remediator, nil
}
