// Package series reads observed states, for chainfile and for trajlog.
package series
