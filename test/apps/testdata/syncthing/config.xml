<configuration version="36">
	<folder id="invoices" label="Invoices" path="~/invoices"/>
	<folder id="contracts" label="Contracts" path="~/contracts"/>
	<folder id="payroll" label="Payroll" path="~/payroll"/>
	<folder id="minutes" label="Minutes" path="~/minutes"/>
	<folder id="photos" label="Photos" path="~/photos"/>
	<folder id="scans" label="Scans" path="~/scans"/>
	<folder id="drafts" label="Drafts" path="~/drafts"/>
	<folder id="faxes" label="Faxes" path="~/faxes"/>
	<folder id="leaflets" label="Leaflets" path="~/leaflets"/>
	<gui enabled="true" tls="false">
		<apikey>test-bed-password</apikey>
	</gui>
	<options>
		<listenAddress></listenAddress>
		<globalAnnounceEnabled>false</globalAnnounceEnabled>
		<localAnnounceEnabled>false</localAnnounceEnabled>
		<relaysEnabled>false</relaysEnabled>
		<natEnabled>false</natEnabled>
		<stunKeepaliveStartS>0</stunKeepaliveStartS>
		<urAccepted>-1</urAccepted>
		<urSeen>3</urSeen>
		<crashReportingEnabled>false</crashReportingEnabled>
		<autoUpgradeIntervalH>0</autoUpgradeIntervalH>
		<releasesURL></releasesURL>
		<setLowPriority>false</setLowPriority>
	</options>
</configuration>
