package reader

import (
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
)

// prefers weighs a request's Accept between a type and the usual one, which wins unless the other is named.
func prefers(r *http.Request, mediaType, usual string) bool {
	accepted := strings.Split(strings.Join(r.Header.Values("Accept"), ","), ",")
	forIt, named := quality(accepted, mediaType)
	forUsual, _ := quality(accepted, usual)
	return forIt > forUsual || forIt == forUsual && forIt > 0 && named
}

// quality is the weight of the most specific range that has a type.
func quality(accepted []string, mediaType string) (q float64, named bool) {
	ranges, best := []string{"*/*", path.Dir(mediaType) + "/*", mediaType}, -1
	for _, one := range accepted {
		name, parameters, _ := mime.ParseMediaType(one)
		if rank := slices.Index(ranges, name); rank > best {
			best, q = rank, 1
			if weight, err := strconv.ParseFloat(parameters["q"], 64); err == nil {
				q = weight
			}
		}
	}
	return q, best == len(ranges)-1
}
