package origin

// A call in a file of this name counts as a line of a cell, so these functions stand for two such lines.

func firstCellLine() Stack { return Here() }

func secondCellLine() Stack { return Here() }
