# shellcheck shell=sh
# Makes a repository with some tickets and users in the current folder. The argument is the program.
program=$1
fossil() { "$program" "$@" -R office.fossil; }

"$program" init --admin-user admin --project-name "Help desk" office.fossil
fossil user password admin "$APP_PASSWORD"
fossil user new mira "Mira Patel" "$APP_PASSWORD"
fossil user new jon "Jon Okafor" "$APP_PASSWORD"
for title in "Scanner jams on thick paper" "Badge reader beeps twice" "Projector shows no picture" "Phone list is out of date" \
	"Shredder bin is full" "Guest network drops out" "Franking machine needs ink"; do
	fossil ticket add title "$title" status Open type Incident severity Minor priority Medium resolution Open
done
fossil fts-config enable t
