package datasets

import (
	"errors"
	"io"
	"iter"
	"path/filepath"
	"slices"
)

// RegressionBlocks is [LoadRegression] for a table that is larger than memory. It yields the rows a few
// thousand at a time, and stops after an error. A block's Notes cover the file so far.
//
// No block sees the whole file, so categories and means must come from a sample, by [Like].
func RegressionBlocks(path string, options ...Option) iter.Seq2[Set[[]float64, float64], error] {
	return func(yield func(Set[[]float64, float64], error) bool) {
		stopped := errors.New("the caller has left the loop")
		err := streamRegression(path, options, func(block Set[[]float64, float64]) error {
			if !yield(block, nil) {
				return stopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, stopped) {
			yield(Set[[]float64, float64]{}, inFile(path, err))
		}
	}
}

func streamRegression(path string, options []Option, use func(Set[[]float64, float64]) error) error {
	s, err := newSettings(settings{}, options)
	if err != nil {
		return err
	}
	r := &request{settings: s, labelled: true, regression: true}
	source, err := r.open(path)
	if err != nil {
		return err
	}
	defer source.close()
	in := &rowReader{request: r, blocks: newBlocks(source), line: r.firstLine(), toSkip: r.skip}
	text, line, err := in.nextText()
	if errors.Is(err, io.EOF) {
		return errors.New("there are no rows of data")
	}
	if err != nil {
		return err
	}
	t, err := r.openStream(text, line)
	if err != nil {
		return err
	}
	stream := &tableStream{table: t, in: in, encoder: newEncoder(t), name: filepath.Base(path), use: use}
	err = in.eachPart(t, stream.readRows)
	if err == nil && stream.rows == 0 {
		err = errors.New("there are no rows of data")
	}
	return err
}

// openStream settles a table's layout and columns from its first block.
func (r *request) openStream(text string, line int) (*table, error) {
	if r.isLIBSVM(text) {
		return nil, errors.New("RegressionBlocks reads tables, and this is a LIBSVM file; split it, and load each part")
	}
	t, err := r.newTable(text, line)
	if err != nil {
		return nil, err
	}
	err = t.chooseColumns()
	if err != nil {
		return nil, err
	}
	hasCategories := slices.ContainsFunc(t.content.columns, func(c column) bool { return c.categories != nil })
	if r.like.fileSchema() == nil && (hasCategories || r.fillMean) {
		return nil, errors.New("a block cannot know the file's categories or means; load a sample, and give it to Like")
	}
	t.content.features = featureNames(t.content.columns)
	return t, t.settleNotation()
}

// tableStream hands a table's rows on as sets.
type tableStream struct {
	*table
	in      *rowReader
	encoder *encoder
	name    string
	rows    int
	use     func(Set[[]float64, float64]) error
}

// readRows hands on the rows of the text that the table now has.
func (s *tableStream) readRows() error {
	batches, err := s.readBatches()
	if err != nil {
		return err
	}
	size := blockRows(len(s.content.features))
	for _, b := range batches {
		categories := s.encoder.translate(b)
		for from := 0; from < len(b.lines); from += size {
			to := min(from+size, len(b.lines))
			rows := content{features: s.content.features, dense: s.encoder.points(b, categories, from, to)}
			s.fillIn(rows.dense)
			X, err := rows.densePoints(s.like)
			if err != nil {
				return err
			}
			s.rows += len(X)
			err = s.use(Set[[]float64, float64]{
				X: X, Y: b.targets[from:to:to], Features: slices.Clone(rows.features),
				Name: s.name, Target: s.content.label, Notes: s.notesSoFar(),
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *tableStream) notesSoFar() []string {
	settled := s.content.notes
	s.encoder.noteUnknown()
	s.noteFindings()
	notes := slices.Concat(s.in.blocks.notes, s.notes, s.content.notes)
	s.content.notes = settled
	return notes
}
