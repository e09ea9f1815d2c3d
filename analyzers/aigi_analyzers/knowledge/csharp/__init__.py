"""The .NET library, ASP.NET Core, ADO.NET, Entity Framework Core and LINQ."""
