use strict;
use RT -init;

sub made { my ($ok, @rest) = @_; $ok or die "@rest\n" }

for my $name (qw(admin maria noor ivan)) {
	my $user = RT::User->new(RT->SystemUser);
	made($user->Create(Name => $name, RealName => ucfirst $name, EmailAddress => "$name\@example.com",
		Password => $ARGV[0], Privileged => 1));
	made($user->PrincipalObj->GrantRight(Right => 'SuperUser', Object => RT->System));
}
my @queues = qw(Facilities Purchasing Payroll);
made(RT::Queue->new(RT->SystemUser)->Create(Name => $_)) for @queues;
my $count = 0;
for my $subject ('Broken chair', 'Leaking tap', 'Missing payslip', 'Flickering lamp', 'Toner order', 'Overtime claim', 'Jammed door',
	'Spare keyboard', 'Pension letter', 'Noisy fridge') {
	my $body = MIME::Entity->build(Type => 'text/plain', Subject => $subject, Data => 'Please have a look.');
	made(RT::Ticket->new(RT->SystemUser)
		->Create(Queue => $queues[$count++ % 3], Subject => $subject, Requestor => 'maria@example.com', MIMEObj => $body));
}
