package deliverytest

import (
	"context"
	"errors"
	"path"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Password is the password of every member that the rig adds.
const Password = "uma senha comprida"

// passwordHash is the hash of Password. Computing it for each member would take most of the time of many tests.
const passwordHash = "$argon2id$v=19$m=19456,t=2,p=1$1sTiQibJPeDGL+idbuGsig$" +
	"XKh6flH4thp9sE+vS98xEOr90B5aDDTkN1r/nuWRlOU"

// AddMember puts someone into the rig's workspace, as the command line would.
func (r *Rig) AddMember(email string, role model.Role) model.Member {
	r.T.Helper()
	return r.AddMemberTo(r.Workspace.Name, email, role)
}

// AddMemberTo adds a member to any workspace, which it creates if the name is new.
func (r *Rig) AddMemberTo(workspace, email string, role model.Role) model.Member {
	r.T.Helper()
	ctx := context.Background()
	w, err := r.Accounts.FindWorkspace(ctx, model.CommandLine(), workspace)
	if errors.Is(err, problem.NoSuchWorkspace) {
		w, _, err = r.Accounts.CreateWorkspace(ctx, model.CommandLine(), account.WorkspaceFields{Name: &workspace})
	}
	r.Must(err)
	now := model.At(r.Clock.Now())
	person := model.Person{
		Email: email, PasswordHash: passwordHash, IsVerified: true,
		Language: model.Portuguese, FollowsBrowser: true, CreatedAt: now,
	}
	member := model.Member{Person: person, ID: ident.New("mem", r.Clock.Now()), Role: role, JoinedAt: now}
	admission, err := r.Store.People.AddMember(ctx, model.CommandLine(), w, member)
	r.Must(err)
	return admission.Member
}

// SignInLink returns a link that signs a member in, so that a test avoids hashing a password.
func (r *Rig) SignInLink(member model.Member) account.Link {
	r.T.Helper()
	link, err := r.Accounts.MemberLink(context.Background(), model.CommandLine(), member)
	r.Must(err)
	return link
}

// SignIn returns a new sign-in of a member, which awaits a code if they have two-factor sign-in.
func (r *Rig) SignIn(member model.Member) account.SignIn {
	r.T.Helper()
	signIn, err := r.Accounts.SignInByLink(context.Background(), account.Client{}, path.Base(r.SignInLink(member).Path))
	r.Must(err)
	return signIn
}

// EnableTwoFactor turns on a member's two-factor sign-in, and returns their app's secret and their recovery codes.
func (r *Rig) EnableTwoFactor(member model.Member) (account.AppSecret, []string) {
	r.T.Helper()
	secret := account.NewAppSecret()
	enrolment := account.Enrolment{SignInToken: r.SignIn(member).Token, Secret: secret, Code: r.NextCode(secret)}
	codes, err := r.Accounts.EnableTwoFactor(context.Background(), member.Actor(), account.Client{}, enrolment)
	r.Must(err)
	return secret, codes
}

// NextCode moves the clock on until an authenticator app shows its next code, and returns that.
func (r *Rig) NextCode(secret account.AppSecret) string {
	r.Clock.Advance(30 * time.Second)
	return must(totp.GenerateCode(string(secret), r.Clock.Now()))
}

// NewKey returns the token of a new API key.
func (r *Rig) NewKey(maker model.Actor, name string, scope model.Scope) string {
	r.T.Helper()
	issued, err := r.Accounts.CreateKey(context.Background(), maker, name, scope)
	r.Must(err)
	return issued.Token
}

// AddOperator puts someone into the built-in workspace.
func (r *Rig) AddOperator(email string, role model.Role) model.Member {
	r.T.Helper()
	return r.AddMemberTo(model.PlatformExternalID, email, role)
}
