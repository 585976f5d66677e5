package dashboard

import (
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) home(v *visit) error { return v.redirect(views.HomePath) }

func (d *Dashboard) signInForm(v *visit) error {
	if v.isSignedIn() {
		return d.home(v)
	}
	return d.showForm(v, views.SignIn, views.Form{})
}

func (d *Dashboard) signIn(v *visit) error {
	signIn, err := d.Accounts.SignIn(v.ctx, v.client(), v.form.Get("email"), v.form.Get("password"))
	if err != nil {
		return v.showAgain(err, views.SignIn)
	}
	return d.startSignIn(v, signIn, v.wantedPage(), "")
}

// wantedPage is where the visitor was going when they were sent to sign in.
func (v *visit) wantedPage() string {
	if next := v.cookieText(cookieNext); isLocalPath(next) {
		return next
	}
	return views.HomePath
}

// startSignIn ends a way in by putting its sign-in into the cookie. It leads to path or, in the workspace
// that the browser was in before, to the page on which that sign-in ended. The notice may be empty.
func (d *Dashboard) startSignIn(v *visit, signIn account.SignIn, path, notice string) error {
	if signIn.AwaitsCode {
		return v.askForCode(signIn.Token)
	}
	visitor, err := d.Accounts.Visitor(v.ctx, signIn.Token)
	if err != nil {
		return err
	}
	if err := d.adoptLanguage(v, visitor); err != nil {
		return err
	}
	isBack := v.cookieText(cookieWorkspace) == visitor.Workspace.ID
	if next := v.cookieText(cookieNext); isBack && isLocalPath(next) {
		path = next
	}
	if err := d.replaceSignIn(v, signIn.Token, visitor); err != nil {
		return err
	}
	return v.redirectWith(path, views.Notice{Text: notice})
}

// replaceSignIn puts a sign-in in place of whatever the cookie held.
func (d *Dashboard) replaceSignIn(v *visit, token string, visitor model.Visitor) error {
	if err := d.endSignIn(v); err != nil {
		return err
	}
	v.cookie.Values[cookieToken] = token
	v.cookie.Values[cookieWorkspace] = visitor.Workspace.ID
	v.frame.Visitor = &visitor
	return nil
}

// endSignIn revokes the visitor's sign-in, if there is one, and empties the cookie.
func (d *Dashboard) endSignIn(v *visit) error {
	defer v.emptyCookie()
	if !v.isSignedIn() {
		return nil
	}
	return d.Accounts.SignOut(v.ctx, v.token())
}

func (d *Dashboard) signOut(v *visit) error {
	if err := d.endSignIn(v); err != nil {
		return err
	}
	v.cookie.Values[cookieLastLanguage] = string(v.frame.Language)
	return v.done(views.SignInPath, text.SignedOut)
}

func (d *Dashboard) setupForm(v *visit) error {
	if _, err := d.Accounts.CheckLink(v.ctx, v.Param("token"), model.SetupLink); err != nil {
		return err
	}
	return d.showForm(v, views.Setup, views.Form{})
}

func (d *Dashboard) setup(v *visit) error {
	signIn, err := d.Accounts.SetUp(v.ctx, v.client(), v.Param("token"), account.NewMember{
		Workspace: v.form.Get("workspace"),
		Email:     v.form.Get("email"),
		Password:  v.form.Get("password"),
		Language:  v.frame.Language,
	})
	if err != nil {
		return v.showAgain(err, views.Setup)
	}
	return d.startSignIn(v, signIn, views.HomePath, "")
}

// enterForm leaves the link unused, as previews and mail scanners fetch it too.
// A browser that another page sent here goes on by itself, unless that would
// put someone who is signed in into another workspace unawares.
func (d *Dashboard) enterForm(v *visit) error {
	w, err := d.Accounts.WorkspaceOfLink(v.ctx, v.Param("token"))
	if err != nil {
		return err
	}
	if _, chosen := v.chosenLanguage(); !chosen && !v.isSignedIn() {
		v.frame.Language = v.languageOf(model.Visitor{Workspace: w})
	}
	site := v.Request().Header.Get("Sec-Fetch-Site")
	sentByPage := site == "cross-site" || site == "same-site"
	switchesWorkspace := v.isSignedIn() && v.actor.WorkspaceSeq != w.Seq
	return v.show(views.Enter(w.Name, sentByPage && !switchesWorkspace))
}

func (d *Dashboard) enter(v *visit) error {
	signIn, err := d.Accounts.Enter(v.ctx, v.client(), v.Param("token"))
	if err != nil {
		return err
	}
	return d.startSignIn(v, signIn, views.HomePath, "")
}
