package lab

// Toolchain returns the go command that builds cells, and the folder of the module that they import.
func (e *Env) Toolchain() (goCommand, library string) { return e.goBinary, e.library }
