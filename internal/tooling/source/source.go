// Package source hands the embedded library and course to the command. Only the
// root package can embed them, and this keeps them out of its API.
package source

import "embed"

// Files holds the library's module and the course's notebooks. It is empty
// unless the root package is imported.
var Files embed.FS
