// Package scratch lets a slice be used again, so that a step allocates nothing.
package scratch

import "slices"

// Resized has n elements, which may hold anything. It uses the memory of s if that has room.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
