#include "support/resources.h"

const int64_t *figures_of(const clkiln_report *report, const char *kernel)
{
    for (size_t i = 0; report->resources && i < report->kernel_count; i++)
        if (strcmp(report->resources[i].kernel, kernel) == 0)
            return report->resources[i].figures;
    fail_msg("the report has no resources for %s", kernel);
    abort();
}

const char *figures_text(const int64_t *figures)
{
    const char *text = "";
    for (clkiln_resource each = 0; each < CLKILN_RESOURCE_COUNT; each++)
        if (figures[each] != CLKILN_NOT_TOLD)
            text = format("%s%s%s=%lld", text, *text ? " " : "", clkiln_resource_name(each),
                          (long long)figures[each]);
    return text;
}

const char *resources_text(const clkiln_report *report)
{
    const char *text = "";
    for (size_t i = 0; i < report->kernel_count; i++) {
        const char *kernel = report->kernels[i].name;
        text = format("%s%s: %s\n", text, kernel, figures_text(figures_of(report, kernel)));
    }
    return text;
}
