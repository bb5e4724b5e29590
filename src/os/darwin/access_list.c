/* acl(3): a list can grant more than a file's mode shows, and new files can inherit it. */
#include "os/posix/system.h"

#include <membership.h>
#include <sys/acl.h>
#include <unistd.h>
#include <uuid/uuid.h>

static bool allows_changes(acl_entry_t entry)
{
    const acl_permset_mask_t changes = ACL_ADD_FILE | ACL_ADD_SUBDIRECTORY | ACL_DELETE_CHILD |
                                       ACL_WRITE_SECURITY | ACL_CHANGE_OWNER;
    acl_tag_t tag = ACL_EXTENDED_ALLOW;
    acl_permset_mask_t rights = changes;
    acl_get_tag_type(entry, &tag);
    acl_get_permset_mask_np(entry, &rights);
    return tag == ACL_EXTENDED_ALLOW && (rights & changes);
}

static bool is_for_user(acl_entry_t entry, uid_t user)
{
    uuid_t own;
    unsigned char *named = acl_get_qualifier(entry);
    if (!named)
        return false;
    const bool is_same = mbr_uid_to_uuid(user, own) == 0 && uuid_compare(own, named) == 0;
    acl_free(named);
    return is_same;
}

bool kiln_access_list_lets_others_write(int directory, uid_t owner)
{
    acl_t list = acl_get_fd_np(directory, ACL_TYPE_EXTENDED);
    if (!list)
        return false;
    bool lets_others = false;
    acl_entry_t entry = NULL;
    /* acl_get_entry(3): unlike on other systems, 0 means that there is an entry. */
    for (int which = ACL_FIRST_ENTRY; !lets_others && acl_get_entry(list, which, &entry) == 0;
         which = ACL_NEXT_ENTRY)
        lets_others = allows_changes(entry) && !is_for_user(entry, owner);
    acl_free(list);
    return lets_others;
}
