package loops

import (
	"bytes"
	"math"
)

// Stats sums up a history. A figure is null where no check gives it a basis.
type Stats struct {
	Checks int `json:"checks"`
	// Shortened counts the checks whose reply was shorter than a list of their issues. The reply to
	// a few issues has nothing to cut, and its statuses and ids make it the longer of the two.
	Shortened int `json:"shortenedChecks"`
	// MeanReduction is how much shorter those replies were, in bytes over all of them.
	MeanReduction  *float64 `json:"meanPayloadReductionPercent"`
	CacheHitRate   *float64 `json:"cacheHitPercent"`
	MeanLatency    *float64 `json:"meanLatencyMs"`
	MaxLatency     *float64 `json:"maxLatencyMs"`
	LoopWarnings   int      `json:"loopWarnings"`
	MalformedLines int      `json:"malformedLines"`
}

// Stats reads the whole history, its backup included.
func (h *History) Stats() (Stats, error) {
	var stats Stats
	var total Usage
	var slowest float64
	for _, path := range []string{h.backup(), h.path} {
		data, err := readFrom(path, 0)
		if err != nil {
			return Stats{}, err
		}
		for line := range bytes.Lines(data) {
			entry, ok := parse(line)
			if !ok {
				if len(bytes.TrimSpace(line)) > 0 {
					stats.MalformedLines++
				}
				continue
			}
			stats.Checks++
			total.Milliseconds += entry.Milliseconds
			total.Cached += entry.Cached
			total.Files += entry.Files
			slowest = max(slowest, entry.Milliseconds)
			if entry.RawBytes > entry.ReplyBytes {
				stats.Shortened++
				total.RawBytes += entry.RawBytes
				total.ReplyBytes += entry.ReplyBytes
			}
			if entry.Warned {
				stats.LoopWarnings++
			}
		}
	}
	stats.MeanReduction = ratio(100*float64(total.RawBytes-total.ReplyBytes), total.RawBytes)
	stats.CacheHitRate = ratio(100*float64(total.Cached), total.Files)
	stats.MeanLatency = ratio(total.Milliseconds, stats.Checks)
	stats.MaxLatency = ratio(slowest, min(stats.Checks, 1))
	return stats, nil
}

func ratio(sum float64, count int) *float64 {
	if count == 0 {
		return nil
	}
	return new(math.Round(10*sum/float64(count)) / 10)
}
