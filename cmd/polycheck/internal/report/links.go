package report

// Links lists the IDs to which the claims and reasons of a proof lead, at every depth.
func (p Proof) Links() []string {
	var ids []string
	add := func(text Text) {
		for _, s := range text {
			if s.link != "" {
				ids = append(ids, s.link)
			}
		}
	}
	for _, step := range p {
		add(step.Claim)
		for _, b := range step.Because {
			switch b := b.(type) {
			case Paragraph:
				add(Text(b))
			case Proof:
				ids = append(ids, b.Links()...)
			}
		}
	}
	return ids
}
