package compare

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/ALTree/bigfloat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/polycheck/polycheck/sampling"
)

// Colours that stay apart for colour-blind readers, after Okabe and Ito.
var (
	blue, vermilion = color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}
	lineColours     = []color.RGBA{blue, vermilion, {0, 158, 115, 255}, {204, 121, 167, 255}, {0, 0, 0, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
)

// WriteChart draws the samplers' costs beside their bias under a deadline, in the
// format "svg", "png" or "pdf".
func (r *Comparison) WriteChart(w io.Writer, format string) error {
	if !slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Refusal == nil }) {
		return errors.New("no sampler applies to this chain, so there is nothing to draw")
	}
	cost, errCost := r.costChart()
	bias, errBias := r.biasChart()
	canvas, errFormat := draw.NewFormattedCanvas(13*vg.Inch, 5.5*vg.Inch, format)
	if err := errors.Join(errCost, errBias, errFormat); err != nil {
		return err
	}
	const pad = vg.Inch / 5
	tiles := draw.Tiles{Rows: 1, Cols: 2, PadX: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	cost.Draw(tiles.At(draw.New(canvas), 0, 0))
	bias.Draw(tiles.At(draw.New(canvas), 1, 0))
	if format != "svg" {
		_, err := canvas.WriteTo(w)
		return err
	}
	// An SVG only names its font. These others have the same widths.
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	_, err := io.WriteString(w, strings.ReplaceAll(svg.String(), "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
	return err
}

var sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Title.TextStyle.Font, p.Title.Padding = font.From(sans, 14), 10
	p.X.Label.TextStyle.Font, p.Y.Label.TextStyle.Font = sans, sans
	p.X.Tick.Label.Font, p.Y.Tick.Label.Font, p.Legend.TextStyle.Font = sans, sans, sans
	p.X.Label.Padding, p.Y.Label.Padding, p.Legend.Padding = 6, 6, 2
	p.Legend.Top, p.Legend.XOffs, p.Y.Padding = true, -8, 12
	return p
}

// maxDecades is where bars are cut, so that 1e460 does not flatten the rest.
const maxDecades = 9

func (r *Comparison) costChart() (*plot.Plot, error) {
	p := newPlot("Cost of one sample", fmt.Sprintf("mean ticks; hollow bars are forecasts, cut at 1e%d", maxDecades), "")
	var names []string
	var labels plotter.XYLabels
	longest := 1.0
	for _, e := range slices.Backward(r.Entries) {
		if e.Refusal != nil {
			continue
		}
		ticks, suffix := e.ticks()
		decades := 0.0
		if ticks.Cmp(big.NewFloat(1)) > 0 {
			decades, _ = bigfloat.Log(new(big.Float).SetPrec(64).Set(ticks)).Float64()
			decades = min(decades/math.Ln10, maxDecades)
		}
		bar, err := plotter.NewBarChart(plotter.Values{decades}, 16)
		if err != nil {
			return nil, err
		}
		bar.Horizontal, bar.XMin, bar.Color, bar.LineStyle.Color = true, float64(len(names)), blue, blue
		if !e.Interruptible {
			bar.Color, bar.LineStyle.Color = vermilion, vermilion
			suffix += ", not interruptible"
		}
		if e.Run == nil {
			bar.Color = color.White
		}
		p.Add(bar)
		labels.XYs = append(labels.XYs, plotter.XY{X: decades, Y: float64(len(names))})
		labels.Labels = append(labels.Labels, sampling.FormatTicks(ticks)+suffix)
		names, longest = append(names, e.Name), max(longest, decades)
	}
	values, err := plotter.NewLabels(labels)
	if err != nil {
		return nil, err
	}
	for k := range values.TextStyle {
		values.TextStyle[k].Font, values.TextStyle[k].YAlign = sans, draw.YCenter
	}
	values.Offset.X = 5
	p.Add(values)
	p.NominalY(names...)
	var marks plot.ConstantTicks
	for decade := 0.0; decade <= math.Ceil(longest); decade++ {
		label := fmt.Sprint(math.Pow(10, decade))
		if decade > 2 {
			label = fmt.Sprint("1e", decade)
		}
		if longest > 6 && int(decade)%3 != 0 {
			label = "" // long captions leave the axis too short for them all
		}
		marks = append(marks, plot.Tick{Value: decade, Label: label})
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, math.Ceil(longest)*1.15, marks
	return p, nil
}

func (e Entry) ticks() (mean *big.Float, basis string) {
	if e.Run != nil {
		return big.NewFloat(e.Run.MeanTicks), ""
	}
	if e.Forecast.AtLeast {
		return e.Forecast.Ticks, " or more (forecast)"
	}
	return e.Forecast.Ticks, " (forecast)"
}

func (r *Comparison) biasChart() (*plot.Plot, error) {
	p := newPlot("Bias under a deadline", "runs that meet the deadline (%); dashed lines are not interruptible", "total variation from the stationary law")
	p.X.Min, p.X.Max, p.Y.Min = 0, 100, 0

	// One band of noise serves only for samplers that drew about equally many.
	most := 0
	for _, e := range r.Entries {
		if e.Run != nil {
			most = max(most, e.Run.Samples)
		}
	}
	drawn := slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return e.Run == nil || 2*e.Run.Samples < most })
	if slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Run != nil && 2*e.Run.Samples < most }) {
		p.Title.Text += " (the costlier samplers are left out)"
	}
	fewest := most
	for _, e := range drawn {
		fewest = min(fewest, e.Run.Samples)
	}
	outline, pi := plotter.XYs{{X: 100}, {X: 5}}, floats(r.Pi)
	for percent := 5.0; percent <= 100; percent++ {
		outline = append(outline, plotter.XY{X: percent, Y: noise(pi, max(1, percent/100*float64(fewest)))})
	}
	band, err := plotter.NewPolygon(outline)
	if err != nil {
		return nil, err
	}
	band.Color, band.Width = color.Gray{Y: 228}, 0
	band.LineStyle.Color = band.Color
	p.Add(band)
	p.Legend.Add("noise of sampling", band)

	glyphs := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.TriangleGlyph{}, draw.SquareGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.PlusGlyph{}}
	for k, e := range drawn {
		var points plotter.XYs
		for _, fit := range e.Run.Deadlines {
			points = append(points, plotter.XY{X: 100 * fit.Share, Y: fit.Distance})
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, marks.Color, marks.Shape = lineColours[k%len(lineColours)], lineColours[k%len(lineColours)], glyphs[k%len(glyphs)]
		if !e.Interruptible {
			line.Dashes, line.Width = []vg.Length{5, 3}, 1.6
		}
		if len(points) == 1 { // a fixed running time leaves no line to find it by
			marks.Radius *= 2
		}
		p.Add(line, marks)
		p.Legend.Add(e.Name, line, marks)
	}
	// The legend sits above the lines' right ends, which naive can hold high.
	for _, e := range drawn {
		p.Y.Max = max(p.Y.Max, 2*e.Run.Within(0.6).Distance)
	}
	p.Y.Max = min(max(1.1*p.Y.Max, 1e-3), 1.4) // a distance is at most 1
	return p, nil
}
