// Package storetest is the conformance suite of the store. Each test runs on both engines, unless it is about Postgres
// alone. The package has no code but its tests.
package storetest
