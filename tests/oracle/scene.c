#include "oracle/scene.h"

#include "oracle/defines.h"
#include "oracle/program.h"

#include <unistd.h>

static const char *const project_names[PROJECTS] = {"one", "two"};
static const char *const folders[FOLDERS] = {"inc", ".", "src", "lib"};
static const char *const main_paths[] = {MAIN_NAME, "src/" MAIN_NAME};

static const char *path_in(size_t project_index, const char *name)
{
    return format("%s/%s", scratch_path(project_names[project_index]), name);
}

static const char *header_path(size_t project_index, size_t folder, size_t header)
{
    return path_in(project_index, format("%s/%s", folders[folder], header_name(header)));
}

const char *project_path(const scene *now)
{
    return scratch_path(project_names[now->project]);
}

/* How often a folder has each header, in percent. */
static const size_t sparse[HEADERS] = {40, 40, 30, 20, 30, 5};
static const size_t dense[HEADERS] = {90, 90, 90, 90, 90, 90};

/* The first folder is always searched, and has each header that programs take for granted. */
static project random_project(generator *from, const size_t *chances)
{
    project made = {.main = random_main(from)};
    if (from->features & LINKED_PART) {
        made.part = random_part(from);
        made.part_header = random_part_header(from);
    }
    for (size_t folder = 0; folder < FOLDERS; folder++)
        for (size_t header = 0; header < HEADERS; header++)
            if ((folder == 0 && !is_optional(header)) || BELOW(from, 100) < chances[header])
                made.headers[folder][header] = random_header(from, header);
    return made;
}

/* Chooses a project, a working directory, and a way from there to the project. */
static void draw_place(scene *made, generator *from)
{
    made->project = BELOW(from, PROJECTS);
    made->directory = project_path(made);
    made->root = ONE_IN(from, 2) ? "." : NULL;
    if (ONE_IN(from, 2)) {
        const size_t visited = BELOW(from, PROJECTS);
        made->directory = path_in(visited, ONE_IN(from, 2) ? "src" : "lib");
        made->root = from->features & ABSOLUTE_PATHS
                         ? project_path(made)
                         : format("../../%s", project_names[made->project]);
    }
    made->file = made->root && ONE_IN(from, 3) ? NULL : PICK(from, main_paths);
}

static void draw_include_dirs(scene *made, generator *from)
{
    static const char *const paths[] = {"src", "lib", "lib", "inc", ".", "../two/lib"};
    static const layer search_order[] = {IN_REQUEST, IN_OPTIONS, IN_HANDLE};
    made->include_dir_count = 1 + BELOW(from, MOST_INCLUDE_DIRS - 1);
    const size_t needed = BELOW(from, made->include_dir_count);
    for (size_t i = 0, stage = 0; i < made->include_dir_count; i++) {
        const char *path = i == needed ? folders[0] : PICK(from, paths);
        if (from->features & ABSOLUTE_PATHS && ONE_IN(from, 2))
            path = path_in(made->project, path);
        stage += stage + 1 < COUNT(search_order) && ONE_IN(from, 2);
        made->include_dirs[i] = (include_dir){search_order[stage], path};
    }
}

scene random_scene(generator *files, generator *request)
{
    scene made = {0};
    for (size_t i = 0; i < PROJECTS; i++)
        made.projects[i] = random_project(files, sparse);
    draw_place(&made, request);
    draw_include_dirs(&made, request);
    for (size_t i = 0; i < MOST_DEFINES; i++)
        made.defines[i] = random_define(request, (layer)(i * LAYERS / MOST_DEFINES));
    return made;
}

/* Adds, rewrites or removes one. */
static void edit_header(scene *made, generator *from)
{
    const size_t folder = BELOW(from, FOLDERS);
    const size_t header = BELOW(from, HEADERS);
    const char **text = &made->projects[made->project].headers[folder][header];
    *text = *text && ONE_IN(from, 2) ? NULL : random_header(from, header);
}

scene edited_scene(const scene *before, generator *files, generator *request)
{
    scene made = *before;
    define *changed = &made.defines[BELOW(request, MOST_DEFINES)];
    switch (BELOW(request, 6)) {
    case 0:
        draw_place(&made, request);
        break;
    case 1:
        draw_include_dirs(&made, request);
        break;
    case 2:
        *changed = random_define(request, changed->layer);
        break;
    default:
        edit_header(&made, files);
        edit_header(&made, files);
    }
    return made;
}

scene with_edited_part(const scene *before, generator *files, bool edits_header)
{
    scene made = *before;
    if (edits_header)
        made.projects[made.project].part_header = random_part_header(files);
    else
        made.projects[made.project].part = random_part(files);
    return made;
}

scene upheaval(const scene *before, generator *files)
{
    scene made = *before;
    const size_t other = (before->project + 1) % PROJECTS;
    made.projects[other] = random_project(files, dense);
    if (ONE_IN(files, 2))
        made.projects[before->project] = random_project(files, dense);
    made.directory = path_in(other, PICK(files, folders));
    return made;
}

/* Calls `visit` for each place where a file may be. `text` is NULL where there is none. */
static void visit_files(const scene *now, void (*visit)(const char *path, const char *text, FILE *),
                        FILE *out)
{
    for (size_t index = 0; index < PROJECTS; index++) {
        const project *each = &now->projects[index];
        for (size_t i = 0; i < COUNT(main_paths); i++)
            visit(path_in(index, main_paths[i]), each->main, out);
        visit(path_in(index, PART_NAME), each->part, out);
        visit(path_in(index, PART_HEADER_NAME), each->part_header, out);
        for (size_t folder = 0; folder < FOLDERS; folder++)
            for (size_t header = 0; header < HEADERS; header++)
                visit(header_path(index, folder, header), each->headers[folder][header], out);
    }
}

static void put_on_disk(const char *path, const char *text, FILE *unused)
{
    (void)unused;
    if (text)
        write_file(path, text);
    else
        remove(path);
}

void enter_scene(const scene *now)
{
    for (size_t index = 0; index < PROJECTS; index++)
        for (size_t folder = 0; folder < FOLDERS; folder++)
            make_directory(path_in(index, folders[folder]));
    visit_files(now, put_on_disk, NULL);
    assert_int_equal(chdir(now->directory), 0);
}

static void print_file(const char *path, const char *text, FILE *out)
{
    const char *name = path + strlen(scratch_path("")) + 1;
    for (int line = 1; text && *text; line++) {
        const size_t length = strcspn(text, "\n");
        fprintf(out, "%s:%d: %.*s\n", name, line, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

void print_files(FILE *out, const scene *now)
{
    visit_files(now, print_file, out);
}
