/* Runs `python -m MODULE ARGUMENTS` inside this process, so that the taskbar, Task Manager and
   "Open with" show GeoOpt's name and icon. RUNTIME leads from this program's folder to Python's. */

#define _WIN32_WINNT 0x0A00
#include <stdio.h>
#include <windows.h>

#define LONGEST_PATH 4096

static void find_in_runtime(const wchar_t *name, wchar_t *path)
{
    wchar_t own[LONGEST_PATH], joined[LONGEST_PATH];
    GetModuleFileNameW(NULL, own, LONGEST_PATH);
    swprintf(joined, LONGEST_PATH, L"%ls/../%ls/%ls", own, RUNTIME, name);
    GetFullPathNameW(joined, LONGEST_PATH, path, NULL);
}

static int explain_failure(void)
{
    if (HAS_WINDOW)
        MessageBoxW(NULL,
                    L"GeoOpt could not start. One of its files is missing, or is blocked by Smart "
                    L"App Control or a virus scanner. See Windows Security, or install it again.\n\n"
                    L"GeoOpt 无法启动：部分文件丢失，或被“智能应用控制”或杀毒软件拦截。"
                    L"请查看“Windows 安全中心”，或重新安装。",
                    L"GeoOpt", MB_ICONERROR);
    else
        fputs("geoopt: One of GeoOpt's files is missing or blocked. See Windows Security, or "
              "install it again.\n", stderr);
    return 1;
}

int wmain(int count, wchar_t **given)
{
    wchar_t folder[LONGEST_PATH], library[LONGEST_PATH], interpreter[LONGEST_PATH];
    find_in_runtime(L".", folder);
    find_in_runtime(L"python311.dll", library);
    find_in_runtime(L"python.exe", interpreter);

    AddDllDirectory(folder);
    HMODULE python = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python)
        return explain_failure();
    int (*run_python)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");

    wchar_t *first[] = {interpreter, L"-s", L"-m", MODULE};
    int total = ARRAYSIZE(first) + count - 1;
    wchar_t *arguments[total];
    memcpy(arguments, first, sizeof first);
    memcpy(arguments + ARRAYSIZE(first), given + 1, (count - 1) * sizeof *given);
    int status = run_python(total, arguments);
    /* Status 1 is an error that Python could not show: see ui/launch.py. */
    return HAS_WINDOW && status == 1 ? explain_failure() : status;
}
