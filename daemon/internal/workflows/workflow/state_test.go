package workflow

import (
	"slices"
	"strings"
	"testing"
)

func TestAPickedRowIsFoundAmongItsNamesakes(t *testing.T) {
	const paid, own, other, longer = "Acme\t10\tPaid", "Acme\t20\tDue\tPay", "Acme\t30\tDue\tPay", "Acme North\t20\tDue\tPay"
	pick := Pick{Name: "Acme", Texts: []string{"Acme", "20", "Due"}, Page: strings.Join([]string{paid, own, other, longer}, "\n")}
	for _, now := range []string{own, "Acme\t20\tPaid", "Acme\t20\tDeclined\tPay"} {
		rows := pick.Among(strings.Join([]string{paid, now, other, longer}, "\n\f"))
		if len(rows) != 1 || !slices.Equal(rows[0], Lines(now)) {
			t.Errorf("took %q for %q", rows, now)
		}
	}
	if rows := (Pick{Name: "R-1"}).Among("R-15\tPaid"); rows != nil {
		t.Errorf("took %q for R-1", rows)
	}
}

func TestLearningNeverDropsAllProofOfARow(t *testing.T) {
	declined := Seen{Picked: Picked{Name: "R-1", Rows: [][]string{{"R-1", "Declined"}}, States: []string{"Declined"}}}
	step := Step{Outcomes: []Outcome{{Row: []string{"Paid"}}}}
	for _, good := range []Outcome{{Row: []string{"Settled"}}, {Row: []string{"Ordered"}}, {Says: []string{"noted"}}, {}} {
		step.Learn(good)
	}
	for _, outcome := range step.Outcomes {
		if outcome.Unlike(declined) == "" {
			t.Errorf("%+v takes a declined row", outcome)
		}
	}
}

func TestATextThatBecomesAVariableLeavesTheStepsProof(t *testing.T) {
	step := Step{Expect: []Check{{Kind: "page_says", Value: "given to anna"}}, Outcomes: []Outcome{{Row: []string{"Anna", "Assigned"}}}}
	if step.unword("Anna"); step.Expect[0].Value != "given to …" || !slices.Equal(step.Outcomes[0].Row, []string{"Assigned"}) {
		t.Errorf("got %+v", step)
	}
}
