package vet

import (
	"go/ast"
	"go/token"
	"strings"
	"unicode"
)

const directive = "sameframe:ignore"

// readSilences notes the line that each ignore comment covers: its own if code
// shares it, and otherwise the one after its block of comments.
func (s *summary) readSilences(fset *token.FileSet, file *ast.File) {
	var code map[int]bool
	for _, group := range file.Comments {
		for _, comment := range group.List {
			text := strings.TrimSpace(strings.TrimSuffix(comment.Text[len("//"):], "*/"))
			reason, found := strings.CutPrefix(text, directive)
			if !found || strings.IndexFunc(reason, unicode.IsLetter) == 0 {
				continue
			}
			at := positionOf(fset, comment.Pos())
			if !strings.ContainsFunc(reason, unicode.IsLetter) {
				s.BadComments = append(s.BadComments, finding{At: at, Kind: kindComment,
					Message: "this comment gives no reason, so it silences nothing; write //" + directive + " and then why the line is safe"})
				continue
			}
			if code == nil {
				code = codeLines(fset, file)
			}
			if !code[at.Line] {
				at.Line = fset.Position(group.End()).Line + 1
			}
			s.Silenced = append(s.Silenced, position{File: at.File, Line: at.Line})
		}
	}
}

func codeLines(fset *token.FileSet, file *ast.File) map[int]bool {
	lines := map[int]bool{}
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.Comment, *ast.CommentGroup:
		default:
			lines[fset.Position(node.Pos()).Line] = true
			lines[fset.Position(node.End()).Line] = true
		}
	}
	return lines
}
