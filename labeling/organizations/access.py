"""Who is asking, and what they may do."""

from dataclasses import dataclass

from rest_framework.exceptions import PermissionDenied

from labeling.organizations.models import Member, Role, Token, User, rank


@dataclass(frozen=True)
class Access:
    member: Member
    token: Token | None = None

    @property
    def user(self) -> User:
        return self.member.user

    @property
    def role(self) -> str:
        return self.role_in(None)

    def role_in(self, project_id: int | None) -> str:
        """The role in one project, or with None in the organization itself."""
        role = self.member.role
        if role != Role.OWNER:
            role = self.member.project_roles.get(str(project_id), role)
        if self.token is None:
            return role
        if self.token.project_id not in (None, project_id):
            return Role.GUEST
        return min(role, self.token.role, key=rank)

    def require(self, role: str, project_id: int | None = None) -> None:
        if rank(held := self.role_in(project_id)) < rank(role):
            raise PermissionDenied(f"This needs the {role} role; yours is {held}.")

    def visible(self, project_ids: list[int]) -> list[int]:
        return [each for each in project_ids if self.role_in(each) != Role.GUEST]
