package kernel

// withoutScalings returns the definition under any scalings of the features or of the values.
func (k *Kernel) withoutScalings() definition {
	switch k.def.(type) {
	case scaled, lengthScales, scale:
		return k.spec.Parts[0].withoutScalings()
	}
	return k.def
}

// IsGaussian reports whether the kernel is a multiple of RBF, perhaps on scaled features.
func (k *Kernel) IsGaussian() bool {
	switch k.withoutScalings().(type) {
	case rbf, rbfGamma:
		return true
	}
	return false
}

// IsDotProduct reports whether the kernel is a multiple of Linear, perhaps on scaled features.
func (k *Kernel) IsDotProduct() bool {
	_, ok := k.withoutScalings().(linear)
	return ok
}

// IsTensor reports whether the kernel was made by Tensor.
func (k *Kernel) IsTensor() bool {
	_, ok := k.def.(tensor)
	return ok
}

// View returns the first (0) or second (1) halves of pairs that a Tensor kernel has prepared,
// under that half's own kernel.
func (p Prepared) View(which int) Prepared {
	both := p.points.(*joinedPoints)
	halves := [2]points{both.a, both.b}
	return Prepared{Kernel: p.Kernel.spec.Parts[which], N: p.N, points: halves[which]}
}
