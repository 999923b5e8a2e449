// Fills two gaps of Wine 8 for Go's runtime, which loads this library first. The program under test stays as it is released.
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, (ULONG)length); }

static LONG(NTAPI *wineSetInformation)(HANDLE, PVOID, PVOID, ULONG, ULONG);

// Wine calls the newer way of deleting a file "not implemented". Go takes the older one only after the answer of an older Windows.
static LONG NTAPI setInformation(HANDLE file, PVOID status, PVOID information, ULONG length, ULONG kind) {
	const ULONG fileDispositionInformationEx = 64;
	const LONG invalidInfoClass = 0xC0000003;
	return kind == fileDispositionInformationEx ? invalidInfoClass : wineSetInformation(file, status, information, length, kind);
}

// An export is an offset of 32 bits from its library, so this one is linked to lie just above ntdll.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, LPVOID reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	BYTE *ntdll = (BYTE *)GetModuleHandleA("ntdll.dll");
	IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
	DWORD *offsets = (void *)(ntdll + exports->AddressOfFunctions), protection;
	wineSetInformation = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
	for (DWORD i = 0; i < exports->NumberOfFunctions; i++) {
		if (ntdll + offsets[i] != (BYTE *)wineSetInformation) continue;
		VirtualProtect(&offsets[i], sizeof(DWORD), PAGE_READWRITE, &protection);
		offsets[i] = (DWORD)((BYTE *)setInformation - ntdll);
		VirtualProtect(&offsets[i], sizeof(DWORD), protection, &protection);
	}
	return TRUE;
}
