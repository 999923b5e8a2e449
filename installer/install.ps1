# Installs or upgrades Architect Tool for you alone, on Windows, and connects Claude Code if it is there.
# ARCHITECT_TOOL_RELEASE is the address or the folder of a release; by default, the folder of this script.

# The block keeps a download of this script that is cut short from running at all, and its variables out of
# your session. It throws rather than exits, which would close the window of whoever piped it to iex.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue' # Drawing it slows Windows PowerShell's downloads many times over.

    function Stop-Install([string] $Reason) { throw "$Reason Nothing was installed." }

    function Get-ReleaseFile([string] $Name) {
        $path = [IO.Path]::Combine($work, $Name)
        try {
            if ($release -match '^https?://') {
                $response = Invoke-WebRequest -UseBasicParsing -TimeoutSec 600 -Uri "$($release.TrimEnd('/'))/$Name"
                # Not -OutFile, which reads brackets in a path as a pattern.
                [IO.File]::WriteAllBytes($path, $response.RawContentStream.ToArray())
            } else {
                [IO.File]::Copy([IO.Path]::Combine((Convert-Path -LiteralPath $release), $Name), $path)
            }
        } catch {
            Stop-Install "$Name could not be fetched whole from $release ($($_.Exception.Message)). Check ARCHITECT_TOOL_RELEASE and your connection, and try again."
        }
        $path
    }

    $release = $env:ARCHITECT_TOOL_RELEASE
    if (-not $release -and $PSScriptRoot -and [IO.File]::Exists([IO.Path]::Combine($PSScriptRoot, 'SHA256SUMS'))) {
        $release = $PSScriptRoot
    }
    if (-not $release) { Stop-Install 'Set ARCHITECT_TOOL_RELEASE to the address or the folder of a release, and run this again.' }
    if ($release -match '^file://') { $release = ([Uri] $release).LocalPath }

    # A 32-bit PowerShell finds the computer's own processor in the first.
    $processor = "$(@($env:PROCESSOR_ARCHITEW6432, $env:PROCESSOR_ARCHITECTURE) | Where-Object { $_ } | Select-Object -First 1)".ToLowerInvariant()
    if ($processor -notin 'amd64', 'arm64') { Stop-Install 'This script is for 64-bit Windows. On Linux and macOS, use install.sh.' }
    $package = "architect-tool-windows-$processor-setup.exe"

    $work = [IO.Directory]::CreateDirectory([IO.Path]::Combine([IO.Path]::GetTempPath(), "architect-tool-$([Guid]::NewGuid())")).FullName
    try {
        $line = [IO.File]::ReadAllLines((Get-ReleaseFile 'SHA256SUMS')) | Where-Object { $_.EndsWith("  $package") } | Select-Object -First 1
        if (-not $line) { Stop-Install "The release's SHA256SUMS does not list $package. Check that $release is a whole release." }
        $setup = Get-ReleaseFile $package
        if ((Get-FileHash -LiteralPath $setup -Algorithm SHA256).Hash -ne $line.Split(' ')[0]) {
            Stop-Install "$package does not match its checksum: it was cut short or altered. Download the release again."
        }
        # Not Start-Process -Wait, which would also wait for the daemon that an upgrade starts again.
        $process = [Diagnostics.Process]::Start([Diagnostics.ProcessStartInfo] @{ FileName = $setup; Arguments = '/S'; UseShellExecute = $false })
        $process.WaitForExit()
        if ($process.ExitCode -ne 0) { throw "The installer failed with status $($process.ExitCode). Open $package from the release by hand, and it says why." }
    } finally {
        Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
    }

    $ErrorActionPreference = 'Continue' # Windows PowerShell can take what a program writes to stderr for a failure.
    & ([IO.Path]::Combine($env:LOCALAPPDATA, 'Programs', 'Architect Tool', 'architect-tool.exe')) connect claude-code --if-found
    if ($LASTEXITCODE -ne 0) { Write-Warning 'Claude Code is not connected. Once that is mended, run: architect-tool connect claude-code' }
    'Architect Tool is installed. Open it from the Start menu, or run architect-tool in a new terminal.'
}
