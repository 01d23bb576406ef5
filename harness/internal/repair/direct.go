package repair

import (
	"context"
	"fmt"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/wedge-k8s/wedge/harness"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// accountName is the remediator's name as a client of the proxy, and that of its role and service account.
const accountName = "unwedge"

// Direct calls the remediator in this process. Its requests pass the proxy.
type Direct struct{}

// Check implements [Method].
func (Direct) Check(harness.Remediator) error { return nil }

// Begin implements [Method].
func (Direct) Begin(ctx context.Context, target Target) (Session, error) {
	account, err := grantRole(ctx, target)
	if err != nil {
		return nil, fmt.Errorf("granting the remediator its role: %w", err)
	}
	config, err := target.Lane.Proxy.Connect(proxy.Client{Name: accountName, Scope: target.Stage.Name(), As: account})
	if err != nil {
		return nil, err
	}
	return &directSession{Target: target, config: config}, nil
}

type directSession struct {
	Target
	config  *rest.Config
	repairs []string
	failure error
}

func (s *directSession) Pass(ctx context.Context) {
	only := func(_, namespace, name string) bool { return s.Loan.Concerns(namespace, name) }
	// A failed pass is the remediator's failure and not the test bed's, so it is no error here.
	s.repairs, s.failure = s.Remediator.Repair(ctx, s.config, s.Rule, filepath.Join(s.Lane.Dir, "backups"), only)
}

func (s *directSession) Repairs(context.Context) ([]string, error) { return s.repairs, nil }

func (s *directSession) Complaint(context.Context) string {
	if s.failure == nil {
		return ""
	}
	return s.failure.Error()
}

func (*directSession) Close() {}

// grantRole returns credentials with the rights of the target's rule, and no others.
func grantRole(ctx context.Context, target Target) (*rest.Config, error) {
	rules, err := target.Remediator.Rules(target.Rule)
	if err != nil {
		return nil, err
	}
	admin := target.Lane.Admin
	named := metav1.ObjectMeta{Name: accountName}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: accountName, Namespace: "default"}}
	role := &rbacv1.ClusterRole{ObjectMeta: named, Rules: rules}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: named,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: accountName},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account.Name, Namespace: account.Namespace}},
	}
	for _, object := range []client.Object{account, role, binding} {
		if err := admin.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return nil, err
		}
	}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 3600))}}
	if err := admin.SubResource("token").Create(ctx, account, token); err != nil {
		return nil, err
	}
	config := rest.AnonymousClientConfig(target.Lane.Cluster.Config())
	config.BearerToken = token.Status.Token
	return config, nil
}
