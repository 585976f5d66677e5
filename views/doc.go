// Package views holds the dashboard's templ components and their typed inputs. It queries nothing, and takes all its
// wording from package text. What every page needs to know of its request, such as the visitor and the language,
// reaches it as a [Frame] in the context.
//
// # Links and workspaces
//
// Someone with several workspaces may have a tab open on each, and so may a portal visitor who looks after several
// shops. A cookie cannot then say which workspace a request is for, so the URL's query does. Components write plain
// paths, and [Render] adds the workspace to every link and form of the finished page, so that none can be forgotten.
// Redirects get it from [Frame.Address], and mail and chat messages from [InWorkspace].
package views
