"""Whether nothing in the warehouse is kept from someone, but for personal data."""

from steward.policy.access import Access


def sees_all_data(access: Access) -> bool:
    """Returns whether no name, and no value that the catalog could hold, is hidden from them.

    Tagged columns may be masked, since the catalog keeps none of their values.
    """
    catalog = access.catalog
    for name in catalog.table_names():
        granted, table = access.table(name), catalog.table(name)
        if not (granted and table and access.sees_all_rows(name)) or granted.min_group_size:
            return False
        for column in table.columns:
            is_readable = column.pii or access.sees_clear(name, column.name)
            if not (is_readable and access.sees_column(name, column.name)):
                return False
    return True
