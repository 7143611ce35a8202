package scene

import (
	"math"

	"github.com/kernelbook/kernelbook/display/internal/geom"
)

// Cube is the frame [−1, 1]³, with z upwards, in an orthographic view.
type Cube struct {
	Axes       [3]Axis      // only Label and Ticks are set; a tick's Value is from −1 to 1
	Plane      []geom.Point // a polygon; nil for none. Points behind it are painted first
	PlaneStyle Style
	Yaw, Pitch float64 // radians about the z axis, and above the floor
}

// Project returns where p appears: X to the right, Y upwards and Z towards the viewer.
// The chart's script has the same formula, to follow a drag.
func (c Cube) Project(p geom.Point) geom.Point {
	sinYaw, cosYaw := math.Sincos(c.Yaw)
	sinPitch, cosPitch := math.Sincos(c.Pitch)
	right := p.X*cosYaw - p.Y*sinYaw
	away := p.X*sinYaw + p.Y*cosYaw
	return geom.Point{X: right, Y: p.Z*cosPitch + away*sinPitch, Z: p.Z*sinPitch - away*cosPitch}
}
