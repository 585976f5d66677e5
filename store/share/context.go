package share

import "context"

// Server is the workspace value for work that belongs to no workspace, such as pruning or an anonymous request.
const Server int64 = 0

type workspaceKey struct{}

// For returns a context whose work counts towards a workspace's share. It grants no right to that workspace's data.
func For(ctx context.Context, workspace int64) context.Context {
	return context.WithValue(ctx, workspaceKey{}, workspace)
}

// Workspace returns the workspace that For stored in ctx, or else Server.
func Workspace(ctx context.Context) int64 {
	workspace, _ := ctx.Value(workspaceKey{}).(int64)
	return workspace
}
