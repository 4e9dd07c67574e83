package reads

import "lanes-index/internal/record"

func (v *View) doubtFiles(problems []record.RegisterProblem) []Note { return nil }
